# MuJoCo's own plugins, as one module that is loaded by name when a model needs one of them.
get_target_property(mujoco_library mujoco::mujoco LOCATION)
cmake_path(GET mujoco_library PARENT_PATH mujoco_folder)
cmake_path(SET plugin_folder NORMALIZE ${mujoco_folder}/../bin/mujoco_plugin)
file(GLOB plugins ${plugin_folder}/*.so)

add_library(genz_mujoco_plugins MODULE src/modules/mujoco_plugins.cpp)
target_link_libraries(genz_mujoco_plugins PRIVATE -Wl,--push-state,--no-as-needed ${plugins}
                                                  -Wl,--pop-state)
set_target_properties(genz_mujoco_plugins PROPERTIES INSTALL_RPATH ${plugin_folder})
add_dependencies(genz_worlds genz_mujoco_plugins)
if(SKBUILD)
  install(TARGETS genz_mujoco_plugins DESTINATION genz/engine)
else()
  install(TARGETS genz_mujoco_plugins DESTINATION lib)
endif()
