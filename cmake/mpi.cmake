# The module through which `genz study` shares its jobs. The command finds it beside itself, or in
# the installed lib folder. -DMPI_HOME=... builds it against a cluster's own MPI.
set(MPI_CXX_SKIP_MPICXX ON)
block()
  # FindMPI takes MPI_HOME only as a hint, which the environment's MPICH would come before.
  list(PREPEND CMAKE_PREFIX_PATH ${MPI_HOME})
  find_package(MPI REQUIRED COMPONENTS CXX)
endblock()
add_library(genz_mpi MODULE cli/mpi/ranks.cpp)
target_link_libraries(genz_mpi PRIVATE MPI::MPI_CXX Threads::Threads)
target_compile_definitions(genz_mpi PRIVATE GENZ_MPIEXEC="${MPIEXEC_EXECUTABLE}"
                                            GENZ_OWN_MPICH=$<NOT:$<BOOL:${MPI_HOME}>>)
set_target_properties(genz_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(genz genz_mpi)
install(TARGETS genz_mpi LIBRARY DESTINATION lib)
