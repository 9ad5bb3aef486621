find_package(benchmark REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)

add_library(bench_peers STATIC eigen_peer.cpp python_peer.cpp turns.cpp workloads.cpp)
tensorlaws_configure(bench_peers)
target_link_libraries(bench_peers PUBLIC tensorlaws::impl tensorlaws::reference benchmark::benchmark
                      nlohmann_json::nlohmann_json PRIVATE Eigen3::Eigen)
target_compile_definitions(bench_peers PRIVATE PEERS_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/peers.py")
# Eigen chooses its instructions when it is compiled, so it gets the best flags for this CPU.
# GCC 12 warns about its own AVX-512 intrinsics, which leave a value undefined on purpose.
set_property(SOURCE eigen_peer.cpp PROPERTY COMPILE_OPTIONS -O3 -march=native -DNDEBUG
             $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

add_executable(permute_bench permute_bench.cpp)
tensorlaws_configure(permute_bench)
target_link_libraries(permute_bench PRIVATE bench_peers)

add_executable(moves_bench move_workloads.cpp moves_bench.cpp)
tensorlaws_configure(moves_bench)
target_link_libraries(moves_bench PRIVATE bench_peers tensorlaws::generators tensorlaws_internals)

add_executable(suite_bench suite_bench.cpp)
tensorlaws_configure(suite_bench)
target_link_libraries(suite_bench PRIVATE tensorlaws::laws tensorlaws_impl_subject
                      benchmark::benchmark)
