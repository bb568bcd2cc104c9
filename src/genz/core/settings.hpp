#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "genz/core/source.hpp"

namespace genz {

/// A value in a TOML file that users write. Every complaint about it is an InputError that gives
/// the file and the line, and underlines the value.
class Setting {
 public:
  /// The top-level table of a document.
  static Setting parse(const Source& source);

  [[noreturn]] void fail(std::string_view message) const;

  /// Refuses a table that has any other key, and suggests the nearest.
  void allow_only(const std::vector<std::string>& keys) const;

  /// Refuses a file of this kind whose `version` is after `newest`.
  void require_version(std::string_view kind, int newest) const;

  [[nodiscard]] std::optional<Setting> find(std::string_view key) const;
  [[nodiscard]] Setting at(std::string_view key) const;

  /// A table's values, in the order of the file.
  [[nodiscard]] std::vector<Setting> entries() const;

  /// An array's items. A value that is no array counts as an array of one.
  [[nodiscard]] std::vector<Setting> items() const;

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool is_array() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number(double low, double high) const;
  [[nodiscard]] long integer(long low, long high) const;
  [[nodiscard]] std::string text() const;

  /// The index in `choices` of this text.
  [[nodiscard]] int choice(const std::vector<std::string>& choices) const;

  /// Like fail(), but points `offset` bytes into the first `excerpt` within this text.
  [[noreturn]] void fail_within(std::string_view excerpt, std::size_t offset,
                                std::string_view message) const;

  /// The value without comments, spacing or key order: equal for files that say the same.
  [[nodiscard]] std::string canonical() const;

  // The value under `key`, or `otherwise` where there is none.
  [[nodiscard]] bool boolean_or(std::string_view key, bool otherwise) const;
  [[nodiscard]] float number_or(std::string_view key, float otherwise, double low,
                                double high) const;
  [[nodiscard]] int integer_or(std::string_view key, int otherwise, int low, int high) const;
  [[nodiscard]] std::vector<Setting> items_of(std::string_view key) const;

 private:
  struct Document;

  Setting(std::shared_ptr<const Document> document, const void* node, std::string key);

  std::shared_ptr<const Document> document_;
  const void* node_;  ///< a toml::node, whose header is too slow to include everywhere
  std::string key_;
};

}  // namespace genz
