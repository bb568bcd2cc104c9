#pragma once
#include <cstdlib>
namespace genz {
inline float tune(const char* name, float usual) {
  const char* v = std::getenv(name);
  return v ? std::strtof(v, nullptr) : usual;
}
}  // namespace genz
