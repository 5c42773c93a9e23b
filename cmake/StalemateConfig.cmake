include(CMakeFindDependencyMacro)
include("${CMAKE_CURRENT_LIST_DIR}/CheckCompiler.cmake")
stalemate_refuse_bad_compiler()

find_dependency(Threads)
find_dependency(fmt)
find_dependency(SQLite3)
find_dependency(LibArchive)
find_dependency(OpenSSL COMPONENTS Crypto)
find_dependency(Boost 1.74 CONFIG COMPONENTS context)

include("${CMAKE_CURRENT_LIST_DIR}/StalemateTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/StalemateWorld.cmake")
