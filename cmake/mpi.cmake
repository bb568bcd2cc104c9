# The module through which `genz study` shares its jobs. The command finds it beside itself, or in
# the installed lib folder. -DMPI_HOME=... builds it against a cluster's own MPI.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
add_library(genz_mpi MODULE cli/mpi/ranks.cpp)
target_link_libraries(genz_mpi PRIVATE MPI::MPI_CXX Threads::Threads)
set_target_properties(genz_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(genz genz_mpi)
install(TARGETS genz_mpi LIBRARY DESTINATION lib)
