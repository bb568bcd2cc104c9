#pragma once

#include <string>
#include <vector>

namespace genz {

struct Line {
  std::string name;
  int colour;                                     ///< an index into a palette
  std::vector<std::pair<double, double>> points;  ///< x is above 0, and y from 0 to 1
};

/// An SVG of shares against a logarithmic axis, with a legend.
std::string line_chart(const std::string& title, const std::string& axis,
                       const std::vector<Line>& lines);

}  // namespace genz
