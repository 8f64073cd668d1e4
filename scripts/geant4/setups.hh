// The three detectors: their media, their optics and their particles.
#pragma once

#include <G4SystemOfUnits.hh>
#include <G4ThreeVector.hh>
#include <algorithm>
#include <map>
#include <string>

using Vec = G4ThreeVector;
using Curve = double (*)(double); // of the wavelength in nm
constexpr double HC = 1239.842 * eV;

// Dispersion: Sellmeier fits of Ullaland (C4F10), Bideau-Mehu (CO2), Bellunato (aerogel, scaled
// to 1.045 at 400 nm) and Malitson (fused silica).
inline double c4f10(double w) {
    return 1 + 0.25324e-6 / (std::pow(73.7, -2) - 1 / (w * w));
}
inline double co2(double w) {
    const double s = 1e6 / (w * w);
    return 1 + 6.991e-2 / (166.175 - s) + 1.4472e-3 / (79.609 - s) + 6.42941e-5 / (56.3064 - s) +
           5.21306e-5 / (46.0196 - s);
}
inline double aerogel(double w) {
    return std::sqrt(1 + 0.08804 / (1 - std::pow(83.22 / w, 2)));
}
inline double silica(double w) {
    const auto term = [w](double b, double pole) { return b / (1 - std::pow(pole / w, 2)); };
    return std::sqrt(1 + term(0.6961663, 68.4043) + term(0.4079426, 116.2414) +
                     term(0.8974794, 9896.161));
}
inline double bialkali(double w) { // a typical quantum efficiency, every 50 nm from 200
    static const double table[] = {.02, .2, .33, .36, .35, .29, .2, .09, .035, .005, 0};
    const double at = std::clamp((w - 200) / 50, 0.0, 9.999);
    return table[int(at)] + (at - int(at)) * (table[int(at) + 1] - table[int(at)]);
}

struct Setup {
    Curve index;
    double entry, length;                  // the radiator's first z, and its depth
    double radius, poleY, tilt;            // the mirror's; radius 0 means none
    double distance, lean, halfX, halfY;   // the camera's: from the pole or the radiator's end
    double window, collection;             // thickness; efficiency beside the quantum efficiency
    double plateZ, plate;                  // aluminium in front
    Vec upstreamField, field;              // before the plate, and after it
    double minAngle, maxAngle, maxX, maxY; // polar angles, and the largest slopes
    double minP, maxP, minGamma, maxGamma;
    std::map<int, double> mix; // relative numbers, by PDG code

    Vec pole() const {
        return {0, poleY, entry + length};
    }
    Vec axis() const {
        return {0, std::sin(tilt), -std::cos(tilt)};
    }
    Vec centre() const {
        return pole() + radius * axis();
    }
    Vec chiefRay() const {
        const Vec in = pole().unit();
        return radius > 0 ? in - 2 * in.dot(axis()) * axis() : in;
    }
    Vec origin() const {
        return pole() + distance * chiefRay();
    } // on the photocathode
    Vec inward() const {
        return chiefRay().rotateX(lean);
    }
    Vec up() const {
        return inward().cross({1, 0, 0});
    }
};

// One half of RICH1, with its flat mirror unfolded; ARICH with one layer; one half of CBM's RICH.
// Each camera lies at the best focus. CBM's leans half as far as that asks, to keep the rings
// rounder.
// clang-format off
const std::map<std::string, Setup> SETUPS = {
    {"gas", {c4f10, 1000, 1050, 3650, 270, 0.17, 1811, -0.193, 700, 364, 1, 0.72, 800, 9,
             {}, {0, 0.04, 0}, 0.025, 0.3, 0.3, 0.25, 3, 60, 0.2, 10,
             {{11, 5}, {211, 60}, {321, 22}, {2212, 13}, {22, 100}}}},
    {"aerogel", {aerogel, 1670, 25, 0, 0, 0, 250, 0, 1387, 1387, 3, 0.55, 1600, 9,
                 {0, 0, 1.5}, {0, 0, 1.5}, 0.05, 0.5236, 1, 1, 0.5, 5, 0.05, 2,
                 {{11, 5}, {211, 55}, {321, 28}, {2212, 12}, {22, 100}}}},
    {"cbm", {co2, 1800, 1700, 3000, 800, 10 * deg, 1487, -0.35, 742, 424, 1.5, 0.7, 1000, 5,
             {0, 1, 0}, {0, 0.01, 0}, 0.06, 0.44, 0.3, 0.42, 1, 8, 0.05, 3,
             {{11, 15}, {211, 85}, {22, 400}}}}};

// clang-format on
