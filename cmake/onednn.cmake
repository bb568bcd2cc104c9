# Declares genz_onednn, a copy of oneDNN's library under a name of our own.
#
# We need the build without OpenMP. The usual one has it, and both are libdnnl.so.3, so a program
# that also uses oneDNN would get whichever was loaded first, for us and for itself.
find_package(dnnl REQUIRED)
find_program(PATCHELF patchelf REQUIRED)
set(onednn_copy ${PROJECT_BINARY_DIR}/libgenz_dnnl.so)
add_custom_command(OUTPUT ${onednn_copy} DEPENDS $<TARGET_FILE:DNNL::dnnl> VERBATIM
                   COMMAND ${PATCHELF} $<TARGET_FILE:DNNL::dnnl> --output ${onednn_copy}
                           --set-soname libgenz_dnnl.so
                           --set-rpath $<TARGET_FILE_DIR:DNNL::dnnl>)
add_custom_target(genz_onednn_copy DEPENDS ${onednn_copy})

add_library(genz_onednn SHARED IMPORTED)
set_target_properties(genz_onednn PROPERTIES IMPORTED_LOCATION ${onednn_copy}
                                             IMPORTED_SONAME libgenz_dnnl.so)
target_include_directories(genz_onednn INTERFACE
                           $<TARGET_PROPERTY:DNNL::dnnl,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(genz_onednn genz_onednn_copy)
