# clearway_cuda_architectures(OUT) lists the GPUs to build for. The oldest also gets PTX, which the
# driver compiles for any GPU that has no code of its own.
function(clearway_cuda_architectures out)
    # A Jetson runs no other GPU's code: Orin is 87, and Thor is 110, or 101 before CUDA 13.
    set(wanted 80 87 89 90 100 101 110 120)
    if(NOT CLEARWAY_ALL_GPUS)
        execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                        OUTPUT_VARIABLE listed RESULT_VARIABLE failed ERROR_QUIET)
        string(REGEX MATCHALL "[0-9]+\\.[0-9]" wanted "${listed}")
        string(REPLACE "." "" wanted "${wanted}")
        if(failed OR NOT wanted)
            set(wanted 80 90)
        endif()
    endif()

    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
    set(chosen 75)
    foreach(number ${wanted})
        if(number GREATER 75 AND known MATCHES "sm_${number}\n")
            list(APPEND chosen ${number}-real)
        endif()
    endforeach()
    list(REMOVE_DUPLICATES chosen)
    set(${out} ${chosen} PARENT_SCOPE)
endfunction()
