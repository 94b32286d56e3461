import { Color, HemisphereLight, type Scene } from "three";
import { SunLight } from "three/addons/lights/SunLight.js";

/** The sun and the sky that `grassbake render` has by default. */
export function addDaylight(scene: Scene): SunLight {
  const sun = new SunLight(new Color(2.3, 2.0, 1.5), Math.PI);
  sun.position.set(-0.76, 0.56, -0.33);
  sun.castShadow = true;
  sun.shadow.camera.far = 40;
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.bias = -0.0002;
  const sky = new Color(0.52, 0.66, 0.85);
  scene.add(sun, new HemisphereLight(sky, sky.clone().multiplyScalar(0.4), Math.PI));
  scene.background = new Color(0.4, 0.6, 0.85);
  return sun;
}
