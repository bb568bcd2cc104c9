// This module has no code. It links MuJoCo's plugin libraries, which register themselves as they
// load, so that the loader and the wheel's bundler find them as they find any other library.
