# These come last on the command line, so neither a debug build nor CFLAGS can slow a kernel.
kernel_args = ['-O2', '-g0', '-ffp-contract=off', '-fno-fast-math', '-fno-builtin',
               '-fno-tree-vectorize', '-fno-stack-protector', '-U_FORTIFY_SOURCE']
kernel_args += cc.get_supported_arguments('-fno-tree-loop-distribute-patterns', '-falign-loops=64')
kernel_options = ['b_sanitize=none', 'b_coverage=false', 'b_lto=false']

# [name, header in simd/, templates, precisions, compiler flags], narrowest first.
both = ['compute', 'memory']
if host_machine.cpu_family() == 'x86_64'
  kernel_args += '-march=x86-64'
  variants = [
    ['scalar_fma', 'scalar', ['compute'], [64, 32], ['-mfma', '-DFMA_ONLY']],
    ['scalar', 'scalar', both, [64, 32], []],
    ['sse_fma', 'sse', ['compute'], [64, 32], ['-mfma', '-DFMA_ONLY']],
    ['sse', 'sse', both, [64, 32], []],
    ['avx', 'avx', both, [64, 32], ['-mavx']],
    ['avx2', 'avx2', both, [64, 32], ['-mavx2', '-mfma']],
    ['avx512', 'avx512', both, [64, 32], ['-mavx512f', '-mfma']],
    ['avx2_int8', 'x86_low', ['compute'], [8], ['-mavx2', '-mavxvnni']],
    ['avx512_int8', 'x86_low', ['compute'], [8], ['-mavx512f', '-mavx512vnni']],
    ['avx512_bf16', 'x86_low', ['compute'], [16], ['-mavx512f', '-mavx512bf16']],
    ['avx512_fp16', 'x86_low', ['compute'], [16], ['-mavx512f', '-mavx512fp16']],
  ]
elif host_machine.cpu_family() == 'aarch64'
  variants = [
    ['scalar', 'scalar', both, [64, 32], ['-march=armv8-a']],
    ['neon', 'neon', both, [64, 32], ['-march=armv8-a']],
    ['neon_int8', 'neon_low', ['compute'], [8], ['-march=armv8.2-a+dotprod']],
    ['neon_bf16', 'neon_low', ['compute'], [16], ['-march=armv8.2-a+bf16']],
    ['neon_matrix_int8', 'neon_low', ['compute'], [8], ['-march=armv8.2-a+i8mm', '-DMATRIX']],
    ['neon_matrix_bf16', 'neon_low', ['compute'], [16], ['-march=armv8.2-a+bf16', '-DMATRIX']],
    ['neon_fp16', 'neon_low', ['compute'], [16], ['-march=armv8.2-a+fp16']],
  ]
  foreach length : ['128', '256', '512']
    variants += [['sve' + length, 'sve', both, [64, 32],
                  ['-march=armv8.2-a+sve', '-msve-vector-bits=' + length]]]
  endforeach
else
  error('roofline runs on x86-64 and AArch64')
endif

kernel_parts = [static_library('chains', 'chains.c', c_args: kernel_args,
                               override_options: kernel_options)]
tables = {'compute': '', 'memory': ''}
foreach variant : variants
  foreach template : variant[2]
    foreach bits : variant[3]
      table = '@0@_@1@_@2@'.format(template, variant[0], bits)
      tables += {template: tables[template] + ' X(@0@)'.format(table)}
      kernel_parts += static_library(
        table, template + '_tmpl.c',
        c_args: kernel_args + variant[4] + ['-DSIMD_HEADER="simd/@0@.h"'.format(variant[1]),
                                            '-DREAL_BITS=@0@'.format(bits),
                                            '-DKERNEL_TABLE=' + table],
        override_options: kernel_options)
    endforeach
  endforeach
endforeach
if host_machine.cpu_family() == 'x86_64'
  tables += {'compute': tables['compute'] + ' X(compute_amx)'}
  kernel_parts += static_library('compute_amx', 'amx.c', c_args: kernel_args,
                                 override_options: kernel_options)
endif

configure_file(output: 'tables.h', configuration: {'COMPUTE_TABLES(X)': tables['compute'],
                                                   'MEMORY_TABLES(X)': tables['memory']})

kernels = declare_dependency(
  link_with: static_library(
    'kernels', 'check_compute.c', 'check_elements.c', 'check_memory.c', 'check_products.c', 'cpu.c',
    'names.c', 'registry.c',
    c_args: ['-ffp-contract=off', '-fno-fast-math'], link_whole: kernel_parts),
  dependencies: libm)
