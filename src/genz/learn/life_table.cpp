#include "genz/learn/life_table.hpp"

#include <algorithm>
#include <numeric>

namespace genz {

LifeTable& LifeTable::operator+=(const LifeTable& other) {
  counts_.resize(std::max(counts_.size(), other.counts_.size()));
  for (std::size_t age = 0; age < other.counts_.size(); ++age)
    std::ranges::transform(counts_[age], other.counts_[age], counts_[age].begin(), std::plus());
  return *this;
}

// share = Σ_a S(a)·d(a)/n(a), where n(a) attempts made a decision at age a, d(a) of them met the
// event, and S(a) is the share that lasts until age a.
double LifeTable::share(Event event) const {
  double total = 0;
  double surviving = 1;
  for (const auto& counts : counts_) {
    const long at_risk = std::reduce(counts.begin(), counts.end());
    if (at_risk == 0) continue;
    const double each = surviving / static_cast<double>(at_risk);
    total += each * static_cast<double>(counts[static_cast<int>(event)]);
    surviving = each * static_cast<double>(counts[static_cast<int>(Event::none)]);
  }
  return std::min(total, 1.0);
}

}  // namespace genz
