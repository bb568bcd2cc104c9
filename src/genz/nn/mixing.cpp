#include "genz/nn/mixing.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/nn/mixing.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

template <class Element>
void mix_rows(const Mixing& mixing, const Element* observations, const float* codes,
              std::span<const int> code_rows, Element* result) {
  const auto [propositions, cells, own, task_size, mixtures] = mixing;
  const int copied = mixtures > 0 ? own : mixing.observation_size();
  for (const int row : code_rows) {
    const float* code = codes + static_cast<std::size_t>(row) * mixing.code_size();
    for_each_piece(task_size, [=](auto piece) HWY_ATTR { piece.store(piece.load(code), result); });
    result += task_size;
    for (int mixture = 0; mixture < mixtures; ++mixture, result += cells) {
      const float* weights = code + task_size + mixture * propositions;
      for_each_piece(cells, [=](auto piece) HWY_ATTR {
        Vector sum = all(0);
        for (int channel = 0; channel < propositions; ++channel)
          sum += all(weights[channel]) * piece.load(observations + channel * cells);
        piece.store(sum, result);
      });
    }
    observations += mixing.observation_size();
    result = std::copy(observations - copied, observations, result);
  }
}

template <class Element>
void differentiate_rows(const Mixing& mixing, const Element* observations, const Element* gradient,
                        std::span<const int> code_rows, float* code_gradient) {
  const auto [propositions, cells, own, task_size, mixtures] = mixing;
  for (const int row : code_rows) {
    float* code = code_gradient + static_cast<std::size_t>(row) * mixing.code_size();
    for_each_piece(task_size, [=](auto piece) HWY_ATTR {
      piece.store(piece.load(code) + piece.load(gradient), code);
    });
    code += task_size;
    for (int mixture = 0; mixture < mixtures; ++mixture) {
      for (int channel = 0; channel < propositions; ++channel) {
        Vector sum = all(0);
        for_each_piece(cells, [&](auto piece) HWY_ATTR {
          sum += piece.load(gradient + task_size + mixture * cells) *
                 piece.load(observations + channel * cells);
        });
        *code++ += sum_of(sum);
      }
    }
    observations += mixing.observation_size();
    gradient += mixing.result_size();
  }
}

void mix(const Mixing& mixing, Precision precision, const std::byte* observations,
         const float* codes, std::span<const int> code_rows, std::byte* results) {
  as_elements(precision, results, [&]<class Element>(Element* elements) HWY_ATTR {
    mix_rows(mixing, reinterpret_cast<const Element*>(observations), codes, code_rows, elements);
  });
}

void differentiate_mixing(const Mixing& mixing, Precision precision, const std::byte* observations,
                          const std::byte* gradient, std::span<const int> code_rows,
                          float* code_gradient) {
  as_elements(precision, observations, [&]<class Element>(const Element* elements) HWY_ATTR {
    differentiate_rows(mixing, elements, reinterpret_cast<const Element*>(gradient), code_rows,
                       code_gradient);
  });
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(mix);
void mix(const Mixing& mixing, Precision precision, const std::byte* observations,
         const float* codes, std::span<const int> code_rows, std::byte* results) {
  HWY_DYNAMIC_DISPATCH(mix)(mixing, precision, observations, codes, code_rows, results);
}

HWY_EXPORT(differentiate_mixing);
void differentiate_mixing(const Mixing& mixing, Precision precision, const std::byte* observations,
                          const std::byte* gradient, std::span<const int> code_rows,
                          float* code_gradient) {
  HWY_DYNAMIC_DISPATCH(differentiate_mixing)(mixing, precision, observations, gradient, code_rows,
                                             code_gradient);
}

}  // namespace genz
#endif
