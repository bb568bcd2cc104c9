// The observation of a robot among discs that shows every proposition.
#include "genz/observe/by_sensor.hpp"
#include "genz/observe/region_rows.hpp"

namespace genz {
namespace {

namespace features = region_features;
using features::columns_of;
using features::feature_count;

/// The paper's features, with a lidar for each proposition.
class AllRegions final : public FullObserver {
 public:
  AllRegions(const WorldSpec& world, const RegionSensor& sensor, Form form)
      : sensor_(sensor), controls_(world.actions.size) {
    layout = {static_cast<int>(world.alphabet.propositions().size()), lidar_bins,
              feature_count + sensor.own_sensors};
    shape = {.channels = layout.size()};
    unscaled = layout.own;
    if (form == Form::gymnasium) return;
    first_feature_ = layout.size() - layout.own;
    first_lidar_ = 0;
    response_.offset = features::goal_offset;
  }

  void observe(const Percepts& percepts, std::span<const int> envs, float* rows) override {
    std::fill_n(rows, envs.size() * shape.size(), 0.0F);
    for (const int env : envs) {
      const Percept percept{percepts, env};
      std::ranges::copy(features::paper<float>(sensor_, columns_of(percept)),
                        rows + first_feature_);
      for (const auto [circle, proposition] : sensor_.zones) {
        const Point offset = sensor_.circle(percept, circle).centre() - percept.position();
        const auto [ahead, left] =
            features::Vector<float>::from_compass(columns_of(percept), offset.x, offset.y);
        lidar_.add(ahead, left, response_, rows + first_lidar_ + proposition * lidar_bins);
      }
      features::copy_own_sensors(sensor_, percept, rows += shape.size());
    }
    lidar_.flush();
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    for (std::size_t row = 0; row < envs.size(); ++row) {
      features::decode_row({}, sensor_.is_point_like ? features::compact_thrust : 1, controls_,
                           answers.from_row(row), actions.from_row(envs[row]));
    }
  }

 private:
  const RegionSensor& sensor_;
  int controls_;
  int first_feature_ = 0;
  int first_lidar_ = feature_count;
  LidarResponse response_ = features::paper_response;
  Lidar lidar_;
};

}  // namespace

std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const RegionSensor& sensor,
                                            FullObserver::Form form) {
  return std::make_unique<AllRegions>(world, sensor, form);
}

}  // namespace genz
