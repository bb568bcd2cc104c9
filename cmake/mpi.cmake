# The module through which a study shares its jobs. The command and the Python package find it on
# their run paths. -DMPI_HOME=... builds it against a cluster's own MPI.
set(MPI_CXX_SKIP_MPICXX ON)
block()
  # FindMPI takes MPI_HOME only as a hint, which the environment's MPICH would come before.
  list(PREPEND CMAKE_PREFIX_PATH ${MPI_HOME})
  find_package(MPI REQUIRED COMPONENTS CXX)
endblock()
add_library(genz_mpi MODULE src/modules/ranks.cpp)
target_include_directories(genz_mpi PRIVATE src/genz/app/study)
target_link_libraries(genz_mpi PRIVATE MPI::MPI_CXX Threads::Threads)
set_target_properties(genz_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(genz_app genz_mpi)
if(SKBUILD)
  set(mpiexec "MPICH's mpiexec")  # a wheel uses the one that it finds where it is installed
  install(TARGETS genz_mpi DESTINATION genz/engine)
else()
  set(mpiexec ${MPIEXEC_EXECUTABLE})
  install(TARGETS genz_mpi LIBRARY DESTINATION lib)
endif()
target_compile_definitions(genz_mpi PRIVATE GENZ_MPIEXEC="${mpiexec}"
                                            GENZ_OWN_MPICH=$<NOT:$<BOOL:${MPI_HOME}>>)
