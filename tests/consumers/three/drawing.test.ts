import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { openStage } from "./browser.js";
import { assertBetween, bakeSquare, browser, complaints, server } from "./suite.js";

const LAWN = { name: "lawn", density: 60, look: { height: 0.5 } };
bakeSquare("lawn.grass", 8, [LAWN]);
bakeSquare("red.grass", 8, [{ ...LAWN, look: { height: 0.5, root_color: "#ff0000", tip_color: "#ff0000" } }]);
bakeSquare("poppies.grass", 8, [{ species: "poppy" }]);
const page = await openStage(browser, server, { width: 240, height: 135 }, complaints);

beforeEach(() =>
  page.evaluate(async () => {
    await tools.setUp({ width: 240, height: 135 });
    await stage.load("/lawn.grass");
    await stage.look({ eye: [0, 1.5, 2.5], target: [0, 0.2, 0] });
  }),
);

for (const file of ["/lawn.grass", "/poppies.grass"]) {
  test(`${file} moves in the wind, and is still without it`, async () => {
    const [windy, calm] = await page.evaluate(async (address) => {
      await stage.load(address);
      await stage.fill();
      const motion = () => stage.change(() => (stage.seconds += 0.7));
      const inWind = motion();
      stage.grass.wind.strength = 0;
      return [inWind, motion()] as const;
    }, file);
    assertBetween(windy, 0.02, 1);
    assert.equal(calm, 0);
  });

  test(`${file} bends from a trampler, which leaves a trail that recovers`, async () => {
    const found = await page.evaluate(async (address) => {
      await stage.load(address);
      await stage.fill();
      const object = new tools.THREE.Object3D();
      Object.assign(stage.grass, { tramplers: [{ object, radius: 1.5 }], recoverySeconds: 2 });
      stage.grass.wind.strength = 0;
      object.position.x = 50;
      const upright = stage.draw();
      const after = (seconds: number, x: number) => {
        stage.seconds += seconds;
        object.position.x = x;
        return stage.difference(upright, stage.draw());
      };
      return { pressed: after(0.1, 0), trail: after(0.1, 50), recovered: after(5, 50) };
    }, file);
    assertBetween(found.pressed, 0.03, 0.6);
    assertBetween(found.trail, 0.02, 0.6);
    assert.equal(found.recovered, 0);
  });
}

test("a cut is seen, can be saved, and grows back", async () => {
  const found = await page.evaluate(async () => {
    const { grass } = stage;
    const settled = async () => {
      stage.seconds += 10; // for the clippings to fall
      await stage.fill();
      return stage.draw();
    };
    grass.wind.strength = 0;
    const whole = await settled();
    grass.cut({ x: 0, y: 0, z: 0 }, 1.5);
    const [mown, saved] = [await settled(), grass.saveCuts()];
    grass.regrow({ x: 0, y: 0, z: 0 }, 3);
    const regrown = stage.difference(whole, await settled());
    grass.loadCuts(saved);
    return { mown: stage.difference(whole, mown), regrown, loaded: stage.difference(mown, await settled()) };
  });
  assertBetween(found.mown, 0.1, 0.8);
  assert.deepEqual([found.regrown, found.loaded], [0, 0]);
});

test("a look that is set gives the picture of a bake with that look", async () => {
  const found = await page.evaluate(async () => {
    const [tile] = stage.grass.tiles;
    const green = stage.draw();
    tile?.setLook("lawn", { root_color: [1, 0, 0], tip_color: [1, 0, 0] });
    await stage.fill();
    const set = stage.draw();
    await tile?.reload("/red.grass");
    await stage.fill();
    const { height } = tile?.getLook("lawn") ?? {};
    return { height, fromGreen: stage.difference(green, set), fromBake: stage.difference(set, stage.draw()) };
  });
  assertBetween(found.fromGreen, 0.3, 1);
  assert.deepEqual([found.height, found.fromBake], [0.5, 0]);
});

test("the scene's lights and fog colour the grass", async () => {
  const found = await page.evaluate(() => {
    const { THREE } = tools;
    const { scene, grass } = stage;
    scene.background = null;
    grass.tiles[0]?.setLook("lawn", { root_color: [0.5, 0.5, 0.5], tip_color: [0.5, 0.5, 0.5] });
    const lights = [
      new THREE.DirectionalLight("blue", 3),
      new THREE.PointLight("blue", 20),
      new THREE.SpotLight("blue", 20),
      new THREE.HemisphereLight("blue", "blue", 3),
    ];
    const lit = lights.map((light) => {
      scene.clear().add(grass, light);
      light.position.set(0, 2, 1);
      return stage.mean(stage.draw());
    });
    scene.clear().add(grass);
    const dark = stage.mean(stage.draw());
    scene.fog = new THREE.Fog("blue", 0, 4);
    return { dark, blue: [...lit, stage.mean(stage.draw())] };
  });
  assert.deepEqual(found.dark, [0, 0, 0]);
  for (const [red, green, blue] of found.blue) {
    assert.deepEqual([red, green], [0, 0]);
    assertBetween(blue, 0.05, 1);
  }
});

for (const kind of ["SunLight", "DirectionalLight", "PointLight"] as const)
  test(`grass casts and receives the shadows of a ${kind}`, async () => {
    const found = await page.evaluate((given) => {
      const { THREE } = tools;
      const { scene, grass } = stage;
      stage.renderer.shadowMap.enabled = true;
      const light = given === "SunLight" ? stage.sun : new THREE[given]("white", given === "PointLight" ? 300 : 3);
      light.castShadow = true;
      light.position.set(6, 6, 0);
      const slab = (y: number) => {
        const mesh = new THREE.Mesh(new THREE.BoxGeometry(20, 0.02, 20), new THREE.MeshLambertMaterial());
        mesh.position.y = y;
        return Object.assign(mesh, { castShadow: true, receiveShadow: true });
      };
      const brightness = () => stage.mean(stage.draw())[1];
      scene.clear().add(light, grass, slab(-0.01)).background = null;
      Object.assign(grass, { castShadow: false, receiveShadow: false });
      const open = brightness();
      grass.castShadow = true;
      const casting = brightness();
      scene.add(slab(2.5));
      const ignoring = brightness();
      grass.receiveShadow = true;
      return { cast: casting / open, received: brightness() / ignoring };
    }, kind);
    assertBetween(found.cast, 0.2, 0.95);
    assertBetween(found.received, 0, 0.3);
  });

test("grass that is moved far off and turned looks the same from a camera that goes with it", async () => {
  const difference = await page.evaluate(async () => {
    const here = stage.drawMask();
    const world = new tools.THREE.Group().add(stage.grass, stage.camera);
    world.position.set(1e5, 300, -2e5);
    world.rotation.y = 1;
    stage.scene.add(world);
    await stage.fill();
    return stage.difference(here, stage.drawMask());
  });
  assertBetween(difference, 0, 0.002);
});

test("the grass comes back with a lost context", async () => {
  const difference = await page.evaluate(async () => {
    const { renderer } = stage;
    const next = (event: string) => new Promise((resolve) => renderer.domElement.addEventListener(event, resolve));
    const before = stage.draw();
    renderer.forceContextLoss();
    await next("webglcontextlost");
    await new Promise((resolve) => setTimeout(resolve));
    stage.grass.update(renderer, stage.camera, stage.seconds);
    renderer.forceContextRestore();
    await next("webglcontextrestored");
    return stage.difference(before, stage.draw());
  });
  assert.equal(difference, 0);
});

test("disposing frees the textures and the geometry", async () => {
  const found = await page.evaluate(() => {
    const { memory } = stage.renderer.info;
    stage.draw();
    const before = { ...memory };
    stage.show(new tools.THREE.Object3D());
    return { before, after: memory };
  });
  assertBetween(found.before.geometries, 1, 6);
  assert.deepEqual(found.after, { geometries: 0, textures: 0 });
});

test("a wrong argument is refused with a remedy", async () => {
  const refusals = await page.evaluate(() => {
    const { grass, renderer, camera } = stage;
    const [tile] = grass.tiles;
    const mistakes = [
      () => grass.update(renderer, new tools.THREE.OrthographicCamera()),
      () => grass.update(renderer, camera, NaN),
      () => tile?.setLook("lawn", { colour: 1 }),
      () => tile?.setLook("lawn", { tip_color: 1 }),
      () => tile?.getLook("moss"),
      () => tools.grassbake.Grass.load("/lawn.grass", { requests: 0 }),
      () => [grass.dispose(), grass.statistics],
    ];
    return Promise.all(mistakes.map(tools.failureOf));
  });
  for (const refusal of refusals) assert.match(refusal, /^bad-argument: .*(Give|Load) /s);
});
