#include "genz/agent/shield.hpp"

namespace genz {

std::unique_ptr<Shield> make_shield(const WorldSpec& world) {
  if (const auto* cells = std::get_if<CellSensor>(&world.sensor)) return make_cell_shield(*cells);
  if (const auto* scans = std::get_if<ScanSensor>(&world.sensor)) return make_scan_shield(*scans);
  const auto* regions = std::get_if<RegionSensor>(&world.sensor);
  if (regions == nullptr || !regions->has_known_dynamics) return nullptr;
  return make_region_shield(*regions, world.alphabet.size());
}

}  // namespace genz
