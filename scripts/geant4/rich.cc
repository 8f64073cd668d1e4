// Single particles through a RICH, in Geant4:  rich gas|aerogel|cbm COUNT SEED PREFIX
//
// Writes PREFIX.json, the geometry, and two tables of float32:
//   PREFIX.particles  pdg, charge, crossed the radiator, and p, x, y, z, dx, dy, dz on entering it
//   PREFIX.photons    particle, emitter (1 is the primary), fate, camera x and y, wavelength
// Units are mm, GeV, nm and tesla. Pixels, gaps and dark counts are left to overlay.py.

#include "setups.hh"

#include <FTFP_BERT.hh>
#include <G4Box.hh>
#include <G4Event.hh>
#include <G4FieldManager.hh>
#include <G4LogicalSkinSurface.hh>
#include <G4MagneticField.hh>
#include <G4NistManager.hh>
#include <G4OpticalParameters.hh>
#include <G4OpticalPhoton.hh>
#include <G4OpticalPhysics.hh>
#include <G4OpticalSurface.hh>
#include <G4PVPlacement.hh>
#include <G4RunManager.hh>
#include <G4Sphere.hh>
#include <G4SystemOfUnits.hh>
#include <G4TransportationManager.hh>
#include <G4UserStackingAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <Randomize.hh>
#include <fstream>

Setup setup;
G4LogicalVolume *radiator, *mirror, *window, *cathode;
std::vector<std::array<float, 10>> particles;
std::vector<std::array<float, 6>> photons;
enum Fate { DIRECT, SCATTERED, NOT_FROM_RADIATOR };

G4MaterialPropertiesTable *tabulate(const std::map<std::string, Curve> &curves) {
    auto *table = new G4MaterialPropertiesTable;
    for (const auto &[name, curve] : curves) {
        std::vector<double> energies, values;
        for (double w = 700; w >= 200; w -= 10)
            energies.push_back(HC / w), values.push_back(curve(w));
        table->AddProperty(name, energies, values);
    }
    return table;
}

G4Material *optical(const char *base, double density, const std::map<std::string, Curve> &curves) {
    auto *made = new G4Material(base + std::to_string(density), density * g / cm3,
                                G4NistManager::Instance()->FindOrBuildMaterial(base));
    made->SetMaterialPropertiesTable(tabulate(curves));
    return made;
}

struct Field : G4MagneticField {
    void GetFieldValue(const double at[4], double *out) const override {
        for (int i = 0; i < 3; ++i)
            out[i] = tesla * (at[2] < setup.plateZ ? setup.upstreamField : setup.field)[i];
    }
};

struct Detector : G4VUserDetectorConstruction {
    // Puts a solid at a place, with its z axis along a direction in the y-z plane.
    static G4LogicalVolume *put(G4VSolid *solid, G4Material *material, G4LogicalVolume *mother,
                                Vec at, Vec along = {0, 0, 1}) {
        auto *volume = new G4LogicalVolume(solid, material, solid->GetName());
        const G4RotationMatrix turn({1, 0, 0}, along.cross({1, 0, 0}), along);
        new G4PVPlacement(G4Transform3D(turn, at), volume, solid->GetName(), mother, false, 0,
                          true);
        return volume;
    }

    static G4Material *filling() {
        if (setup.index == aerogel)
            return optical("G4_AIR", 1.2e-3, {{"RINDEX", [](double) { return 1.00028; }}});
        if (setup.index == co2)
            return optical("G4_CARBON_DIOXIDE", 1.98e-3, {{"RINDEX", co2}});
        auto *gas = G4NistManager::Instance()->ConstructNewMaterial(
            "C4F10", {"C", "F"}, std::vector{4, 10}, 0.0106 * g / cm3);
        gas->SetMaterialPropertiesTable(tabulate({{"RINDEX", c4f10}}));
        return gas;
    }

    G4VPhysicalVolume *Construct() override {
        const Setup &s = setup;
        const auto nist = [](const char *name) {
            return G4NistManager::Instance()->FindOrBuildMaterial(name);
        };
        auto *world = new G4LogicalVolume(new G4Box("world", 2500, 2500, 4000), filling(), "world");
        const double height = s.radius > 0 ? s.entry * (s.maxY + 0.08) : 2400;
        auto *upstream =
            put(new G4Box("upstream", 2400, height, s.entry), nist("G4_AIR"), world, {}); // dark
        put(new G4Box("plate", 2400, height, s.plate / 2), nist("G4_Al"), upstream,
            {0, 0, s.plateZ});
        if (s.radius > 0) {
            radiator = world;
            auto *cap = new G4Sphere("mirror", s.radius, s.radius + 6, 0, 360 * deg, 0,
                                     s.index == co2 ? 0.5 : 0.25);
            mirror = put(cap, nist("G4_Pyrex_Glass"), world, s.centre(), -s.axis());
            auto *coating = new G4OpticalSurface("coating", unified, polished, dielectric_metal);
            coating->SetMaterialPropertiesTable(
                tabulate({{"REFLECTIVITY", [](double) { return 0.88; }}}));
            new G4LogicalSkinSurface("coating", mirror, coating);
        } else {
            auto *tile =
                optical("G4_SILICON_DIOXIDE", 0.16,
                        {{"RINDEX", aerogel},
                         {"RAYLEIGH", [](double w) { return 45 * mm * std::pow(w / 400, 4); }},
                         {"ABSLENGTH",
                          [](double w) { return 2 * m * std::min(std::pow(w / 400, 8), 1.0); }}});
            radiator = put(new G4Box("aerogel", s.halfX, s.halfY, s.length / 2), tile, world,
                           {0, 0, s.entry + s.length / 2});
        }
        auto *quartz = optical("G4_SILICON_DIOXIDE", 2.2, {{"RINDEX", silica}});
        window = put(new G4Box("window", s.halfX, s.halfY, s.window / 2 + 0.05), quartz, world,
                     s.origin() - (s.window / 2 - 0.05) * s.inward(), s.inward());
        cathode =
            put(new G4Box("cathode", s.halfX, s.halfY, 0.05), quartz, window, {0, 0, s.window / 2});
        return new G4PVPlacement(nullptr, {}, world, "world", nullptr, false, 0);
    }

    void ConstructSDandField() override {
        auto *field = new Field;
        auto *manager = G4TransportationManager::GetTransportationManager()->GetFieldManager();
        manager->SetDetectorField(field);
        manager->CreateChordFinder(field);
    }
};

struct Gun : G4VUserPrimaryGeneratorAction {
    static double logUniform(double low, double high) {
        return low * std::pow(high / low, G4UniformRand());
    }

    static int species() {
        double left = 0;
        for (const auto &[pdg, share] : setup.mix)
            left += share;
        left *= G4UniformRand();
        for (const auto &[pdg, share] : setup.mix)
            if ((left -= share) <= 0)
                return pdg != 22 && G4UniformRand() < 0.5 ? -pdg : pdg;
        return 22;
    }

    // Flat in rapidity over the upper half for a mirror, and flat in angle all round without one.
    static Vec direction() {
        for (const Setup &s = setup;;) {
            Vec d;
            d.setRThetaPhi(1,
                           s.radius > 0 ? logUniform(s.minAngle, s.maxAngle)
                                        : G4RandFlat::shoot(s.minAngle, s.maxAngle),
                           G4UniformRand() * (s.radius > 0 ? 180 : 360) * deg);
            if (std::abs(d.x()) < s.maxX * d.z() && d.y() < s.maxY * d.z())
                return d;
        }
    }

    void GeneratePrimaries(G4Event *event) override {
        const int pdg = species();
        const Vec p = direction() * GeV *
                      (pdg == 22 ? logUniform(setup.minGamma, setup.maxGamma)
                                 : logUniform(setup.minP, setup.maxP));
        auto *particle = new G4PrimaryParticle(pdg, p.x(), p.y(), p.z());
        auto *vertex = new G4PrimaryVertex(Vec(), 0);
        vertex->SetPrimary(particle);
        event->AddPrimaryVertex(vertex);
        particles.push_back({float(pdg), float(particle->GetCharge())});
    }
};

// Applies the quantum efficiency at birth, and drops what can make no light.
struct Births : G4UserStackingAction {
    G4ClassificationOfNewTrack ClassifyNewTrack(const G4Track *track) override {
        const double energy = track->GetKineticEnergy();
        if (track->GetDefinition() == G4OpticalPhoton::Definition())
            return G4UniformRand() < setup.collection * bialkali(HC / energy) ? fUrgent : fKill;
        const int pdg = std::abs(track->GetDefinition()->GetPDGEncoding());
        return energy < 0.15 * MeV || pdg == 2112 || pdg == 12 || pdg == 14 ? fKill : fUrgent;
    }
};

struct Steps : G4UserSteppingAction {
    bool scattered = false; // of the photon now being tracked

    void UserSteppingAction(const G4Step *step) override {
        G4Track *track = step->GetTrack();
        const G4StepPoint *from = step->GetPreStepPoint(), *to = step->GetPostStepPoint();
        if (!to->GetPhysicalVolume())
            return;
        const G4LogicalVolume *next = to->GetPhysicalVolume()->GetLogicalVolume();
        if (track->GetDefinition() == G4OpticalPhoton::Definition()) {
            if (track->GetCurrentStepNumber() == 1)
                scattered = false;
            const bool bounced = next != mirror &&
                                 from->GetMomentumDirection().angle(to->GetMomentumDirection()) > 1;
            scattered |= bounced || to->GetProcessDefinedStep()->GetProcessName() == "OpRayleigh";
            if (next != cathode)
                return;
            const Vec at = to->GetPosition() - setup.origin();
            const Fate fate = track->GetLogicalVolumeAtVertex() != radiator ? NOT_FROM_RADIATOR
                              : scattered                                   ? SCATTERED
                                                                            : DIRECT;
            photons.push_back({float(particles.size() - 1), float(track->GetParentID()),
                               float(fate), float(at.x()), float(at.dot(setup.up())),
                               float(HC / track->GetKineticEnergy())});
        } else if (track->GetTrackID() == 1) {
            auto &row = particles.back();
            if (next == radiator && row[3] == 0) {
                row[3] = to->GetMomentum().mag() / GeV;
                for (int i = 0; i < 3; ++i)
                    row[4 + i] = to->GetPosition()[i], row[7 + i] = to->GetMomentumDirection()[i];
            }
            if (row[3] > 0 && (next == mirror || next == window))
                row[2] = 1;
        }
        if (next == cathode ||
            (next == mirror && track->GetDefinition() != G4OpticalPhoton::Definition()))
            track->SetTrackStatus(fStopAndKill);
    }
};

void writeGeometry(const std::string &path) {
    const Setup &s = setup;
    std::ofstream out(path);
    out.precision(9);
    const auto vector = [&](const char *name, Vec v) {
        out << " \"" << name << "\": [" << v.x() << ", " << v.y() << ", " << v.z() << "],\n";
    };
    const auto number = [&](const char *name, double v) {
        out << " \"" << name << "\": " << v << ",\n";
    };
    out << "{\n";
    number("radiator_z", s.entry), number("radiator_length", s.length);
    if (s.radius > 0)
        vector("mirror_centre", s.centre()), number("mirror_radius", s.radius);
    vector("camera_origin", s.origin()), vector("camera_x", {1, 0, 0}), vector("camera_y", s.up());
    number("camera_half_x", s.halfX), number("camera_half_y", s.halfY);
    vector("field_tesla", s.field);
    out << " \"length_unit\": \"mm\"\n}\n";
}

template <class Row> void writeTable(const std::string &path, const std::vector<Row> &rows) {
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char *>(rows.data()), rows.size() * sizeof(Row));
}

int main(int argc, char **argv) {
    if (argc != 5 || !SETUPS.count(argv[1]))
        return std::cerr << "usage: rich gas|aerogel|cbm COUNT SEED PREFIX\n", 2;
    setup = SETUPS.at(argv[1]);
    G4Random::setTheSeed(std::stol(argv[3]));
    G4RunManager run;
    auto *physics = new FTFP_BERT(0);
    physics->RegisterPhysics(new G4OpticalPhysics(0));
    G4OpticalParameters::Instance()->SetCerenkovMaxPhotonsPerStep(
        20); // short steps follow the bending
    G4OpticalParameters::Instance()->SetCerenkovTrackSecondariesFirst(false);
    G4OpticalParameters::Instance()->SetProcessActivation("Scintillation", false);
    run.SetUserInitialization(new Detector);
    run.SetUserInitialization(physics);
    run.SetUserAction(new Gun);
    run.SetUserAction(new Births);
    run.SetUserAction(new Steps);
    G4ProductionCutsTable::GetProductionCutsTable()->SetEnergyRange(100 * keV, 10 * GeV);
    run.Initialize();
    run.BeamOn(std::stoi(argv[2]));
    const std::string prefix = argv[4];
    writeGeometry(prefix + ".json");
    writeTable(prefix + ".particles", particles);
    writeTable(prefix + ".photons", photons);
}
