#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "genz/core/error.hpp"

namespace genz {

/// Saves an object's state as bytes, or restores it. The object lists its fields once, for both
/// directions, in a member `archive(Archive&)`. Only the same build can read the bytes, so they
/// serve for copies and pickles, and never for stored files.
class Archive {
 public:
  static std::string save(auto& object) {
    Archive archive;
    archive(object);
    return std::move(archive.saved_);
  }

  static void restore(auto& object, std::string_view bytes) {
    Archive archive;
    archive.restoring_ = true;
    archive.unread_ = bytes;
    archive(object);
    if (!archive.unread_.empty()) throw InputError("the saved state is not of this object");
  }

  [[nodiscard]] bool is_restoring() const { return restoring_; }

  void operator()(auto&... fields) { (transfer(fields), ...); }

 private:
  template <class Field>
  void transfer(Field& field) {
    if constexpr (requires { field.archive(*this); }) {
      field.archive(*this);
    } else if constexpr (requires { field.resize(0); }) {
      std::size_t size = field.size();
      transfer(size);
      require(size);
      field.resize(size);
      for (auto& item : field) transfer(item);
    } else {
      static_assert(std::is_trivially_copyable_v<Field> && !std::is_pointer_v<Field>);
      transfer_bytes(reinterpret_cast<char*>(&field), sizeof field);
    }
  }

  void transfer_bytes(char* bytes, std::size_t count) {
    require(count);
    if (restoring_) {
      unread_.remove_prefix(unread_.copy(bytes, count));
    } else {
      saved_.append(bytes, count);
    }
  }

  void require(std::size_t count) const {
    if (restoring_ && count > unread_.size()) throw InputError("the saved state is cut short");
  }

  bool restoring_ = false;
  std::string saved_;
  std::string_view unread_;
};

}  // namespace genz
