# A PERK set and a CROSS set in one program, with soft float:
#
#   sigm4 export build perk-128-fast-3 cross-rsdp-1-fast
#   cmake -B build --toolchain cortex-m4.cmake && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(two-schemes C ASM)

set(BOARD ${CMAKE_SOURCE_DIR}/../discovery)
add_compile_options(-O2 -g -Wall -Wextra -ffunction-sections)
include_directories(${BOARD})

add_executable(two-schemes.elf main.c ${BOARD}/board.c)
target_link_options(two-schemes.elf PRIVATE
    -nostartfiles -Wl,--gc-sections,--defsym=origin=0x08000000 -T${BOARD}/board.ld)

# One file can include only one api.h, so round_trip.c is compiled once for each set.
function(add_scheme name scheme)
    set(folder ${CMAKE_BINARY_DIR}/crypto_sign/${scheme}/m4)
    if(NOT EXISTS ${folder}/CMakeLists.txt)
        message(FATAL_ERROR "First run: sigm4 export ${CMAKE_BINARY_DIR} ${scheme}")
    endif()
    add_subdirectory(${folder} exports/${scheme})
    string(MAKE_C_IDENTIFIER ${scheme}_m4 export)
    add_library(${name} STATIC round_trip.c)
    target_link_libraries(${name} PRIVATE ${export})
    target_compile_definitions(${name} PRIVATE ROUND_TRIP=${name}_round_trip)
    target_link_libraries(two-schemes.elf PRIVATE ${name})
endfunction()

add_scheme(perk perk-128-fast-3)
add_scheme(cross cross-rsdp-1-fast)
