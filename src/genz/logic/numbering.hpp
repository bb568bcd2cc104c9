#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "genz/core/error.hpp"

namespace genz {

/// Numbers the states of an automaton under construction, in the order in which they are met.
class Numbering {
 public:
  using Key = std::vector<int>;

  int operator()(const Key& key) {
    const auto [entry, added] = numbers_.try_emplace(key, size());
    if (!added) return entry->second;
    keys_.push_back(&entry->first);
    stored_ += key.size();
    if (stored_ > stored_limit) throw InputError("the formula's automaton is too large to build");
    return entry->second;
  }

  [[nodiscard]] int size() const { return static_cast<int>(keys_.size()); }

  /// The reference stays valid as more are added.
  [[nodiscard]] const Key& key(int number) const { return *keys_[number]; }

 private:
  static constexpr std::size_t stored_limit = 20'000'000;

  struct Hash {
    std::size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(key.data()), key.size() * sizeof(int)});
    }
  };

  std::unordered_map<Key, int, Hash> numbers_;
  std::vector<const Key*> keys_;
  std::size_t stored_ = 0;
};

}  // namespace genz
