#pragma once

#include <format>
#include <functional>

#include "genz/core/settings.hpp"
#include "genz/env/world.hpp"
#include "genz/methods/common_recipe.hpp"

namespace genz {

/// A recipe's settings by name, each tied to its field, for reading presets and writing them out.
class ConfigSchema {
 public:
  /// Starts with the settings that every method has. If the method `measures_time`, then `hold`,
  /// `patience` and `discount` may be 0.
  explicit ConfigSchema(CommonRecipe& recipe, bool measures_time = false);

  template <class Number>
  void add(const std::string& key, Number& field, double low, double high) {
    const auto read = [=](const Setting& value) {
      if constexpr (std::is_integral_v<Number>)
        return value.integer(static_cast<long>(low), static_cast<long>(high));
      else
        return value.number(low, high);
    };
    entries_.push_back({key, reader(field, read), [&field] { return std::format("{}", field); }});
  }

  template <class Choice>
  void add(const std::string& key, Choice& field, const std::vector<std::string>& names) {
    entries_.push_back({key,
                        reader(field, [&](const Setting& value) { return value.choice(names); }),
                        [&] { return std::format("\"{}\"", names[static_cast<int>(field)]); }});
  }

  void add(const std::string& key, bool& field);
  void add(const std::string& key, std::vector<int>& widths);

  /// Reads a preset: its top, and then the tables for this kind of world, its robot and its
  /// actions.
  void apply_preset(const Source& preset, const std::string& kind, Robot robot,
                    bool is_discrete = false);

  /// Reads each KEY=VALUE.
  void apply_overrides(const std::vector<std::string>& overrides);

  /// Every setting, as a preset file.
  [[nodiscard]] std::string to_toml() const;

 private:
  using Reader = std::function<void(const Setting&, bool keep)>;

  struct Entry {
    std::string key;
    Reader read;
    std::function<std::string()> written;
  };

  template <class Field>
  static Reader reader(Field& field, const auto& parse) {
    return [&field, parse](const Setting& value, bool keep) {
      const auto parsed = static_cast<Field>(parse(value));
      if (keep) field = parsed;
    };
  }

  void apply(const Setting& table, bool keep, std::vector<std::string> other_keys = {});

  std::vector<Entry> entries_;
};

}  // namespace genz
