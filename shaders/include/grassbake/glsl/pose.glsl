// From a blade at rest to this frame's blade. No step here takes a blade beyond bladeReach(), on which culling relies.
#ifndef GRASSBAKE_POSE_GLSL
#define GRASSBAKE_POSE_GLSL

#include "motion.glsl"
#include "posed_blade.glsl"
#include "thinning.h"

/// What bends a blade at one moment.
struct Forces {
    vec3 wind; ///< windAt() its base
    float flutterPhase;
    vec4 press; ///< trampleAt() its base
};

#ifndef GRASS_UNBOUND
Forces forcesAt(vec3 base, vec3 normal) {
    return Forces(windAt(base), grassFrame.now.flutterPhase, trampleAt(base, normal));
}
#endif

/// `root` is in metres from the frame's eye. `tipColor` is the look's or a baked one.
PosedBlade poseBlade(Look look, RestBlade rest, vec3 root, vec3 normal, vec3 tipColor, Forces forces) {
    float range = length(root), fade = distanceFade(range);
    PosedBlade blade;
    blade.base = root + rest.offset;
    blade.ground = normal;
    blade.distantness = distantness(mergingHeight(look), range);
    blade.uncut = 1.0;

    vec3 wind = forces.wind;
    vec4 press = forces.press;
    float rigid = look.stiffness * look.stiffness * look.stiffness;
    blade.color = bladeTipColor(look, rest, tipColor) * mix(gustLightness(wind), 1.0, rigid);
    wind *= 1.0 - look.stiffness;
    float flutter = sin(forces.flutterPhase + 40.0 * dot(rest.facing, vec3(1.0, 0.3, 0.7)));
    wind += rest.facing * (0.12 * flutter * length(wind));
    wind -= normal * dot(wind, normal);

    // The base tangent and the vector to the tip rotate separately, and each keeps its length.
    float slant = sqrt(1.0 + rest.forward * rest.forward);
    vec3 stem = normalize(rest.up + 0.35 * wind + 1e-4 * normal);
    vec3 tip = normalize((rest.up + rest.forward * rest.facing) / slant + 1.3 * wind + 1e-4 * normal);
    vec3 side = cross(rest.facing, rest.up);
    if (press.w > 0.0) {
        float pressed = min(press.w, 1.0);
        vec3 away = normalize(press.xyz / press.w + 0.25 * rest.facing + 0.1 * normal);
        stem = normalize(mix(stem, away + 0.25 * normal, pressed * pressed) + 1e-4 * normal);
        tip = normalize(mix(tip, away, pressed) + 0.8 * pressed * (1.0 - pressed) * away + 1e-4 * normal);
        vec3 lying = cross(away, normal);
        side = mix(side, dot(side, lying) < 0.0 ? -lying : lying, pressed);
        blade.color *= 1.0 + 0.3 * pressed;
    }
    blade.stem = stem * (rest.height * fade);
    blade.arch = tip * (rest.height * fade * slant) - blade.stem;

    // The base edge lies along the ground. A blade seen edge on turns a little toward the eye.
    vec3 broadside = cross(blade.base / max(range, 1e-6), tip);
    float facing = dot(side, broadside);
    side += broadside * (0.6 * clamp(8.0 * facing, -1.0, 1.0) * (1.0 - abs(facing)));
    side -= normal * dot(side, normal);
    blade.side = side * (0.5 * rest.width * inversesqrt(dot(side, side) + 1e-8));
    return blade;
}

/// A plant in place of a blade. Its stem stays along its own Y axis, so that the whole bend is in the arch. Its side is
/// its own X axis, with the length of its widening. The stiffer it is, the less it yields to a press.
PosedBlade posePlant(Look look, RestBlade rest, vec3 root, vec3 normal, vec3 tint, Forces forces) {
    float rigid = look.stiffness * look.stiffness * look.stiffness;
    float pressed = min(forces.press.w, 1.0) * (1.0 - rigid * rigid);
    forces.press *= pressed / max(forces.press.w, 1e-9);
    PosedBlade plant = poseBlade(look, rest, root, normal, tint, forces);
    vec3 tip = plant.stem + plant.arch;
    plant.stem = rest.up * (length(tip) * (1.0 - 0.7 * pressed));
    plant.arch = tip - plant.stem;
    plant.side = cross(rest.up, rest.facing);
    plant.color *= kPlantTintScale;
    return plant;
}

/// Ends a blade `height` metres along its stem. `flights` is the time since the cut over kClippingSeconds: for that
/// long some blades show their clipping, tumbling through the air, in place of their stubble.
void cutBlade(inout PosedBlade blade, Look look, RestBlade rest, float height, float flights, uint bits) {
    float uncut = height / rest.height;
    if (!(uncut < 1.0))
        return;
    vec4 random = signedBytes(bits);
    if (flights >= 1.0 || random.w < 0.0) {
        blade.uncut = uncut;
    } else if (flights > 0.85) {
        blade.uncut = uncut * (flights - 0.85) / 0.15;
    } else {
        float time = flights / 0.85, room = length(blade.stem + blade.arch);
        float clipping = room * min(1.0 - uncut, 0.25) * min(1.0, 4.0 * (1.0 - time));
        float rise = mix(uncut, 0.0, time) + 3.0 * time * (1.0 - time);
        vec3 flight = blade.ground * rise + alongPlane(blade.ground, random.xy) * (0.6 * time);
        float turn = time * 14.0 * random.z;
        blade.base += flight * (0.75 * room / max(length(flight), 1.0));
        blade.stem = (rest.up * cos(turn) + rest.facing * sin(turn)) * clipping;
        blade.arch = vec3(0.0);
        blade.color = mix(blade.color, look.cutColor, 0.5);
        blade.distantness = max(blade.distantness, 0.7); // a clipping is lit evenly, with no dark base
    }
}

#endif
