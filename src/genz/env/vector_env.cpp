#include "genz/env/vector_env.hpp"

namespace genz {

void VectorEnv::reset_all(Random random) {
  for (const int env : percepts().every_env) layouts()->reset(env, random.fork(env));
}

}  // namespace genz
