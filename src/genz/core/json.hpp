#pragma once

#include <cmath>
#include <nlohmann/json.hpp>

#include "genz/core/error.hpp"

namespace genz {

template <class Value, class Unused = void>
struct CheckedConversion : nlohmann::adl_serializer<Value> {};

/// The library would cast any number to a whole one, which for 9e52 is undefined behaviour.
template <class Whole>
  requires std::is_integral_v<Whole> && (!std::is_same_v<Whole, bool>)
struct CheckedConversion<Whole> : nlohmann::adl_serializer<Whole> {
  static void from_json(const auto& json, Whole& whole) {
    using Limits = std::numeric_limits<Whole>;
    const auto value = json.template get<double>();
    if (value != std::floor(value) || value < static_cast<double>(Limits::min()) ||
        value >= std::ldexp(1, Limits::digits))
      throw InputError("{} is not a whole number in range", value);
    whole = static_cast<Whole>(value);
  }
};

/// For the JSON in stored files, which may be damaged.
using StoredJson = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                        std::uint64_t, double, std::allocator, CheckedConversion>;

/// Its numbers are floats, which print as 0.4 rather than as 0.4000000059604645.
using FloatJson = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                                       std::int64_t, std::uint64_t, float>;

/// What is wrong with a document, in words for a user, who never sees the library's own.
std::string json_problem(const nlohmann::json::exception& error);

/// On one line. A name that is not UTF-8, as a file's may be, gets replacement characters.
std::string json_text(const auto& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace genz
