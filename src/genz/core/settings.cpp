#include "genz/core/settings.hpp"

// toml++ asserts things of its input that it then goes on to report as errors, as for `[=`.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <cmath>
#include <sstream>

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

/// toml++ counts lines and characters from 1.
std::size_t byte_offset(std::string_view text, toml::source_position position) {
  std::size_t offset = 0;
  for (unsigned line = 1; line < position.line && offset < text.size(); ++line) {
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  }
  for (unsigned column = 1; column < position.column && offset < text.size();) {
    column += character_count(text.substr(++offset, 1));
  }
  return offset;
}

[[noreturn]] void fail_at(const Source& source, std::size_t offset, std::size_t length,
                          std::string_view message) {
  const auto line = 1 + std::ranges::count(std::string_view(source.text).substr(0, offset), '\n');
  throw InputError("{}:{}: {}{}", source.name, line, message,
                   underline(source.text, offset, length));
}

[[noreturn]] void fail_at(const Source& source, const toml::source_region& region,
                          std::string_view message) {
  const std::size_t begin = byte_offset(source.text, region.begin);
  fail_at(source, begin, std::max(begin, byte_offset(source.text, region.end)) - begin, message);
}

const toml::node& as_node(const void* node) {
  return *static_cast<const toml::node*>(node);
}

const toml::table& as_table(const Setting& setting, const void* node) {
  if (!as_node(node).is_table()) setting.fail(std::format("'{}' must be a table", setting.key()));
  return *as_node(node).as_table();
}

}  // namespace

struct Setting::Document {
  Source source;
  toml::table table;
};

Setting::Setting(std::shared_ptr<const Document> document, const void* node, std::string key)
    : document_(std::move(document)), node_(node), key_(std::move(key)) {}

Setting Setting::parse(const Source& source) {
  try {
    const auto document = std::make_shared<Document>(source, toml::parse(source.text));
    return {document, static_cast<const toml::node*>(&document->table), source.name};
  } catch (const toml::parse_error& error) {
    fail_at(source, error.source(), error.description());
  }
}

void Setting::fail(std::string_view message) const {
  if (&as_node(node_) == &document_->table) throw InputError("{}: {}", key_, message);
  fail_at(document_->source, as_node(node_).source(), message);
}

void Setting::fail_within(std::string_view excerpt, std::size_t offset,
                          std::string_view message) const {
  const Source& source = document_->source;
  const std::size_t found =
      source.text.find(excerpt, byte_offset(source.text, as_node(node_).source().begin));
  if (found == std::string::npos) fail(message);
  fail_at(source, found + offset, 1, message);
}

void Setting::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : as_table(*this, node_)) {
    if (contains(keys, key.str())) continue;
    fail_at(document_->source, key.source(),
            std::format("unknown key '{}'; {}", key.str(), suggestion(key.str(), keys)));
  }
}

std::optional<Setting> Setting::find(std::string_view key) const {
  const toml::node* value = as_table(*this, node_).get(key);
  if (value == nullptr) return std::nullopt;
  return Setting(document_, value, std::string(key));
}

Setting Setting::at(std::string_view key) const {
  const auto value = find(key);
  if (!value) fail(std::format("the key '{}' is missing", key));
  return *value;
}

std::vector<Setting> Setting::entries() const {
  std::vector<Setting> result;
  for (const auto& [key, value] : as_table(*this, node_)) result.push_back(at(key.str()));
  std::ranges::sort(result, [](const Setting& left, const Setting& right) {
    return as_node(left.node_).source().begin < as_node(right.node_).source().begin;
  });
  return result;
}

bool Setting::is_array() const {
  return as_node(node_).is_array();
}

std::vector<Setting> Setting::items() const {
  if (!is_array()) return {*this};
  std::vector<Setting> result;
  for (const toml::node& item : *as_node(node_).as_array()) {
    result.push_back({document_, &item, key_});
  }
  return result;
}

bool Setting::boolean() const {
  if (!as_node(node_).is_boolean()) fail(std::format("'{}' must be true or false", key_));
  return as_node(node_).value_or(false);
}

double Setting::number(double low, double high) const {
  const double value = as_node(node_).is_number() ? as_node(node_).value_or(double{NAN}) : NAN;
  if (std::isnan(value) || value < low || value > high) {
    fail(std::format("'{}' must be a number from {:g} to {:g}", key_, low, high));
  }
  return value;
}

long Setting::integer(long low, long high) const {
  const double value = as_node(node_).is_number() ? as_node(node_).value_or(0.5) : 0.5;
  if (value != std::floor(value) || value < static_cast<double>(low) ||
      value > static_cast<double>(high)) {
    fail(std::format("'{}' must be a whole number from {} to {}", key_, low, high));
  }
  return static_cast<long>(value);
}

std::string Setting::text() const {
  if (!as_node(node_).is_string()) fail(std::format("'{}' must be text in quotes", key_));
  return as_node(node_).as_string()->get();
}

int Setting::choice(const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, lower_case(text()));
  if (found == choices.end()) {
    fail(std::format("unknown {} '{}'; {}", key_, text(), suggestion(text(), choices)));
  }
  return static_cast<int>(found - choices.begin());
}

std::string Setting::canonical() const {
  std::ostringstream stream;
  stream << toml::json_formatter(as_node(node_));
  return stream.str();
}

bool Setting::boolean_or(std::string_view key, bool otherwise) const {
  return find(key) ? at(key).boolean() : otherwise;
}

float Setting::number_or(std::string_view key, float otherwise, double low, double high) const {
  return find(key) ? static_cast<float>(at(key).number(low, high)) : otherwise;
}

int Setting::integer_or(std::string_view key, int otherwise, int low, int high) const {
  return find(key) ? static_cast<int>(at(key).integer(low, high)) : otherwise;
}

std::vector<Setting> Setting::items_of(std::string_view key) const {
  return find(key) ? at(key).items() : std::vector<Setting>();
}

}  // namespace genz
