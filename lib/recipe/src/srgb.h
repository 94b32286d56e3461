#pragma once

#include <cmath>

namespace grassbake::recipe {

/// Uses only the four basic operations, which round the same on every machine.
inline double srgbToLinear(double value) {
    if (value <= 0.04045)
        return value / 12.92;
    const double square = (value + 0.055) / 1.055 * ((value + 0.055) / 1.055);
    double fifthRoot = 1;
    for (int step = 0; step < 16; ++step)
        fifthRoot = (4 * fifthRoot + square / (fifthRoot * fifthRoot * fifthRoot * fifthRoot)) / 5;
    return square * fifthRoot;
}

inline double linearToSrgb(double value) {
    return value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

} // namespace grassbake::recipe
