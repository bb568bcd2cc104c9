#include "genz/worlds/building/ros_map.hpp"

#include <lodepng.h>
#include <yaml-cpp/yaml.h>

#include <array>
#include <charconv>

#include "genz/core/error.hpp"
#include "genz/core/files.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

constexpr std::size_t image_side_limit = 20'000;
constexpr std::size_t image_byte_limit = 400 << 20;

/// Finer cells than these are needed to find a narrow door.
constexpr float coarsest_pitch = 0.0625F;

struct MapImage {
  static constexpr std::uint16_t transparent = 0xffff;

  MapImage(std::size_t columns, std::size_t rows)
      : width(static_cast<int>(columns)), height(static_cast<int>(rows)) {
    if (columns == 0 || rows == 0 || std::max(columns, rows) > image_side_limit ||
        1.0 * width * height > map_cell_limit)
      throw InputError("it has {} × {} pixels, and the limits are {} a side and {:.0f} in all",
                       columns, rows, image_side_limit, map_cell_limit);
  }

  int width;
  int height;
  std::vector<std::uint16_t> sums;  ///< of red, green and blue, each up to 255; or `transparent`
};

MapImage read_png(const std::string& bytes) {
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  const auto check = [](unsigned error) {
    if (error != 0) throw InputError("it is damaged or cut off: {}", lodepng_error_text(error));
  };
  unsigned width = 0;
  unsigned height = 0;
  LodePNGState state;
  lodepng_state_init(&state);
  const unsigned header_error = lodepng_inspect(&width, &height, &state, data, bytes.size());
  lodepng_state_cleanup(&state);
  check(header_error);
  MapImage image(width, height);
  unsigned char* pixels = nullptr;
  const unsigned error = lodepng_decode32(&pixels, &width, &height, data, bytes.size());
  const std::unique_ptr<unsigned char, void (*)(void*)> owner(pixels, std::free);
  check(error);
  for (const unsigned char* pixel = pixels; pixel != pixels + 4UL * width * height; pixel += 4)
    image.sums.push_back(pixel[3] < 255 ? MapImage::transparent : pixel[0] + pixel[1] + pixel[2]);
  return image;
}

/// P2 and P5 are grey, and P3 and P6 are colour. The first of each pair is in decimal digits.
MapImage read_netpbm(std::string_view bytes) {
  const bool is_plain = bytes[1] < '5';
  const std::size_t channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1;
  bytes.remove_prefix(2);
  const auto number = [&] {
    while (!bytes.empty() &&
           (bytes[0] == '#' || std::isspace(static_cast<unsigned char>(bytes[0])) != 0))
      bytes.remove_prefix(bytes[0] == '#' ? std::min(bytes.find_first_of("\r\n"), bytes.size())
                                          : 1);
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(bytes.begin(), bytes.end(), value);
    if (error != std::errc()) throw InputError("it is damaged or cut off");
    bytes.remove_prefix(end - bytes.begin());
    return value;
  };
  const std::size_t width = number();
  MapImage image(width, number());
  const std::size_t most = number();
  if (most == 0 || most > 65535)
    throw InputError("its greatest value is {}, and not from 1 to 65535", most);
  const std::size_t depth = most > 255 ? 2 : 1;
  const std::size_t pixels = width * image.height;
  if (bytes.size() <= pixels * channels * (is_plain ? 1 : depth))
    throw InputError("it is cut off: it has too few bytes for {} × {} pixels", width, image.height);

  const auto* next = reinterpret_cast<const unsigned char*>(bytes.data()) + 1;
  image.sums.resize(pixels);
  for (std::uint16_t& sum : image.sums) {
    std::size_t total = 0;
    for (std::size_t channel = 0; channel < channels; ++channel, next += is_plain ? 0 : depth)
      total += std::min(most, is_plain     ? number()
                              : depth == 1 ? next[0]
                                           : 256UL * next[0] + next[1]);
    total *= channels == 1 ? 3 : 1;
    sum = static_cast<std::uint16_t>(most == 255 ? total : (total * 255 + most / 2) / most);
  }
  return image;
}

MapImage read_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, image_byte_limit);
  try {
    if (bytes.starts_with("\x89PNG")) return read_png(bytes);
    if (bytes.size() > 2 && bytes[0] == 'P' && contains(std::string_view("2356"), bytes[1]))
      return read_netpbm(bytes);
    throw InputError("it is not a PGM, PPM or PNG file");
  } catch (const InputError& error) {
    throw InputError("cannot use the image {}: {}", path.string(), error.what());
  }
}

template <class Value>
Value value_in(const YAML::Node& file, const char* key, const char* wanted) {
  Value value{};
  if (!file[key]) throw InputError("it has no '{}'", key);
  if (!YAML::convert<Value>::decode(file[key], value))
    throw InputError("'{}' must be {}", key, wanted);
  return value;
}

double number_in(const YAML::Node& file, const char* key, double low, double high) {
  const auto value = value_in<double>(file, key, "a number");
  if (!(value >= low && value <= high))
    throw InputError("'{}' must be from {} to {}, not {}", key, low, high, value);
  return value;
}

}  // namespace

RosMap::RosMap(const std::filesystem::path& yaml) : files{yaml} {
  const std::string text = read_file(yaml, 1 << 20);
  std::array<Occupancy, 3 * 255 + 1> meanings{};
  try {
    const YAML::Node file = YAML::Load(text);
    if (!file.IsMap())
      throw InputError("it is not a YAML file with 'image', 'resolution' and 'origin'");
    files.push_back(yaml.parent_path() / value_in<std::string>(file, "image", "a file's name"));
    resolution_ = static_cast<float>(number_in(file, "resolution", 0.001, 10));
    const auto origin = value_in<std::vector<float>>(file, "origin", "[x, y, yaw]");
    if (origin.size() != 3 ||
        !std::ranges::all_of(origin, [](float one) { return std::abs(one) <= 1e4F; }))
      throw InputError("'origin' must be [x, y, yaw], each within ±10000");
    origin_ = {origin[0], origin[1]};
    yaw_ = origin[2];

    bool is_negated = false;
    if (file["negate"] && !YAML::convert<bool>::decode(file["negate"], is_negated))
      is_negated = value_in<int>(file, "negate", "0, 1, true or false") != 0;
    const std::string mode =
        file["mode"] ? lower_case(value_in<std::string>(file, "mode", "a word")) : "trinary";
    if (mode != "trinary" && mode != "scale" && mode != "raw")
      throw InputError("'mode' must be trinary, scale or raw, not '{}'", mode);
    const double most_free = number_in(file, "free_thresh", 0, 1);
    const double least_occupied = number_in(file, "occupied_thresh", most_free, 1);
    for (double sum = 0; Occupancy& meaning : meanings) {
      const double grey = sum++ / 3;
      const double chance = mode == "raw" ? std::round(grey) / 100
                            : is_negated  ? grey / 255
                                          : 1 - grey / 255;
      meaning = chance > 1                                 ? unknown
                : chance >= least_occupied                 ? occupied
                : chance <= most_free || mode != "trinary" ? free
                                                           : unknown;
    }
  } catch (const std::runtime_error& error) {  // the library's, or our own
    throw InputError("cannot use the map {}: {}", yaml.string(), error.what());
  }

  const MapImage image = read_image(files[1]);
  width_ = image.width;
  height_ = image.height;
  occupancies_.resize(image.sums.size());
  std::ranges::transform(image.sums, occupancies_.begin(), [&](std::uint16_t sum) {
    return sum == MapImage::transparent ? unknown : meanings[sum];
  });
  content =
      fingerprint(std::format("{} {} {} {} {}", width_, resolution_, origin_.x, origin_.y, yaw_) +
                  fingerprint(occupancies_));
}

Bitmap RosMap::cells(bool with_unknown) const {
  const float pitch = resolution_ / std::ceil(resolution_ / coarsest_pitch);
  const Point axis = Point::at_angle(yaw_);
  const Point across = resolution_ * static_cast<float>(width_) * axis;
  const Point up = resolution_ * static_cast<float>(height_) * axis.left();
  const Point low{std::min(across.x, 0.0F) + std::min(up.x, 0.0F),
                  std::min(across.y, 0.0F) + std::min(up.y, 0.0F)};
  const double columns = std::round((std::abs(across.x) + std::abs(up.x)) / pitch) + 1;
  const double rows = std::round((std::abs(across.y) + std::abs(up.y)) / pitch) + 1;
  if ((columns - 1) * (rows - 1) > map_cell_limit || std::min(columns, rows) < 5)
    throw InputError(
        "the map {} needs {:.0f} × {:.0f} cells of {:.3g} m, and the limits are 4 a side and "
        "{:.0f} in all",
        files[0], columns - 1, rows - 1, pitch, map_cell_limit);

  Bitmap bitmap{{origin_ + low, pitch, static_cast<int>(columns), static_cast<int>(rows)}};
  bitmap.cells.resize(bitmap.lattice.size());
  const Point back = 1 / resolution_ * Point{axis.x, -axis.y};
  const auto is_set = [&](int column, int row, Point within) {
    const Point pixel =
        (low + pitch * (Point{static_cast<float>(column), static_cast<float>(row)} + within))
            .turned(back);
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= static_cast<float>(width_) ||
        pixel.y >= static_cast<float>(height_))
      return with_unknown;
    const char occupancy = occupancies_[(height_ - 1UL - static_cast<int>(pixel.y)) * width_ +
                                        static_cast<int>(pixel.x)];
    return occupancy == occupied || (with_unknown && occupancy == unknown);
  };
  // A turned wall could pass between the middles of two cells.
  const std::vector<Point> samples =
      yaw_ == 0 ? std::vector<Point>{{0.5F, 0.5F}}
                : std::vector<Point>{{0.2F, 0.2F}, {0.8F, 0.2F}, {0.2F, 0.8F}, {0.8F, 0.8F}};
  for (int row = 0; row + 1 < bitmap.lattice.rows; ++row) {
    for (int column = 0; column + 1 < bitmap.lattice.columns; ++column) {
      for (const Point within : samples)
        bitmap.cells[row * bitmap.lattice.columns + column] |= is_set(column, row, within) ? 1 : 0;
    }
  }
  return bitmap;
}

}  // namespace genz
