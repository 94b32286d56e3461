import { Vector3, type DirectionalLight, type Light, type Object3D } from "three";

/** The brightest DirectionalLight or SunLight in the scene of `object`. */
export function findSun(object: Object3D): Light | undefined {
  while (object.parent) object = object.parent;
  const brightness = ({ color, intensity }: Light) => intensity * (color.r + color.g + color.b);
  let sun: Light | undefined;
  object.traverseVisible((each) => {
    if (!("isDirectionalLight" in each || "isSunLight" in each)) return;
    const light = each as Object3D as Light;
    if (!sun || brightness(light) > brightness(sun)) sun = light;
  });
  return sun;
}

/** A unit vector in world space. */
export function directionTo(sun: Light): Vector3 {
  const direction = sun.getWorldPosition(new Vector3());
  // three.js does not move a target that is outside the scene.
  const target = (sun as Partial<DirectionalLight>).target;
  if (target?.parent) target.updateWorldMatrix(true, false);
  if (target) direction.sub(new Vector3().setFromMatrixPosition(target.matrixWorld));
  return direction.normalize();
}
