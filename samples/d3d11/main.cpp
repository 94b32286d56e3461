// Draws a .grass file or a tile set with Direct3D 11, in a window or into a picture. docs/engines.md says how.

#include "grass_drawer.h"
#include "stage.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <memory>
#include <numbers>

namespace {

constexpr const char* kUsage = "usage: grass_d3d11 FILE.grass [--eye X,Y,Z] [--target X,Y,Z] [--ground FILE.stl]\n"
                               "                   [--time SECONDS] [--mask] [-o PICTURE.ppm]";
constexpr double kFieldOfView = 50 * std::numbers::pi / 180; // vertical
constexpr float kNearPlane = 0.05F;

using Point = std::array<double, 3>;

struct Arguments {
    std::filesystem::path grass, ground, picture;
    Point eye{-3, 3.5, 20};
    Point target{-3.5, 2, 16};
    double seconds = 0;
    bool isMask = false;
};

Arguments parse(int count, wchar_t** words) {
    Arguments arguments;
    for (int at = 1; at < count; ++at) {
        const std::wstring_view word = words[at];
        const auto value = [&] { return ++at < count ? words[at] : throw std::runtime_error(kUsage); };
        bool isValid = true;
        if (word == L"--eye" || word == L"--target") {
            auto& [x, y, z] = word == L"--eye" ? arguments.eye : arguments.target;
            isValid = std::swscanf(value(), L"%lf,%lf,%lf", &x, &y, &z) == 3;
        } else if (word == L"--time") {
            isValid = std::swscanf(value(), L"%lf", &arguments.seconds) == 1;
        } else if (word == L"--mask") {
            arguments.isMask = true;
        } else if (word == L"--ground" || word == L"-o") {
            (word == L"-o" ? arguments.picture : arguments.ground) = value();
        } else {
            isValid = arguments.grass.empty() && !word.starts_with('-');
            arguments.grass = word;
        }
        if (!isValid)
            throw std::runtime_error(kUsage);
    }
    if (arguments.grass.empty())
        throw std::runtime_error(kUsage);
    return arguments;
}

void check(GrassbakeStatus status) {
    if (status != GRASSBAKE_OK)
        throw std::runtime_error(grassbakeLastError());
}

/// A right-handed camera at the origin, with no far plane.
View viewOf(const Arguments& arguments) {
    const auto& [eye, target] = std::tie(arguments.eye, arguments.target);
    const double pitch = std::atan2(target[1] - eye[1], std::hypot(target[0] - eye[0], target[2] - eye[2]));
    const double yaw = std::atan2(target[0] - eye[0], eye[2] - target[2]);
    const Point right{std::cos(yaw), 0, std::sin(yaw)};
    const Point up{-std::sin(pitch) * std::sin(yaw), std::cos(pitch), std::sin(pitch) * std::cos(yaw)};
    const Point forward{std::cos(pitch) * std::sin(yaw), std::sin(pitch), -std::cos(pitch) * std::cos(yaw)};
    const double zoom = 1 / std::tan(kFieldOfView / 2);

    View view{.isMask = arguments.isMask};
    for (size_t axis = 0; axis < 3; ++axis) {
        view.toClip[4 * axis] = static_cast<float>(right[axis] * zoom * Stage::kHeight / Stage::kWidth);
        view.toClip[4 * axis + 1] = static_cast<float>(up[axis] * zoom);
        view.toClip[4 * axis + 3] = static_cast<float>(forward[axis]);
        view.eye[axis] = static_cast<float>(eye[axis]);
    }
    view.toClip[14] = kNearPlane;
    return view;
}

void run(const Arguments& arguments) {
    GrassbakePortable* grass = nullptr;
    check(grassbakePortableCreate(nullptr, &grass));
    const std::unique_ptr<GrassbakePortable, void (*)(GrassbakePortable*)> owner(grass, grassbakePortableDestroy);
    GrassbakeLevel* level = grassbakePortableLevel(grass);
    GrassbakeTile tile = 0;
    check(grassbakeLoadTile(level, reinterpret_cast<const char*>(arguments.grass.u8string().c_str()), &tile));

    const View view = viewOf(arguments);
    GrassbakePortableFrame frame{};
    check(grassbakeDefaultConditions(&frame.conditions));
    std::ranges::copy(arguments.eye, frame.conditions.eye);
    std::ranges::copy(view.toClip, frame.toClip);
    frame.conditions.focalPixels = static_cast<float>(Stage::kHeight / (2 * std::tan(kFieldOfView / 2)));
    std::array<float, 4> sky{0, 0, 0, 1};
    if (!arguments.isMask)
        std::ranges::copy(frame.conditions.light.hazeColor, sky.begin());

    const Stage stage(arguments.ground, arguments.picture.empty());
    GrassDrawer drawer(stage.device());
    GrassbakeLists lists;
    const auto update = [&](double elapsed) {
        frame.conditions.seconds = arguments.seconds + elapsed;
        check(grassbakePortableUpdate(grass, &frame, &lists));
        check(grassbakeTakeError(level));
        drawer.upload(lists);
    };
    const auto draw = [&] {
        stage.begin(view, sky);
        drawer.draw(lists);
    };

    if (arguments.picture.empty()) {
        const auto start = std::chrono::steady_clock::now();
        do {
            update(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
            draw();
        } while (stage.present());
        return;
    }
    for (bool needsMore = true; needsMore;) {
        update(0);
        check(grassbakePortableWaitForStreaming(grass, &needsMore));
    }
    draw();
    stage.savePpm(arguments.picture);
}

} // namespace

int wmain(int count, wchar_t** words) {
    try {
        run(parse(count, words));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
