cmocka = dependency('cmocka')

test('kernels', executable('test_kernels', 'unit/test_kernels.c', include_directories: includes,
                           dependencies: [cmocka, kernels]))
unit_tests = [
  'allowance',
  'bins',
  'cache',
  'cores',
  'costs',
  'diagnosis',
  'encoder',
  'estimate',
  'firmware',
  'history',
  'instruction',
  'judge',
  'knees',
  'labels',
  'limit',
  'placement',
  'mixed_load',
  'products',
  'rates',
  'round',
  'row',
  'sensors',
  'series',
  'sibling',
  'stats',
  'store',
  'tables',
  'timeline',
  'units',
  'verdict',
  'window',
]
foreach name : unit_tests
  test(name, executable('test_' + name, 'unit/test_@0@.c'.format(name),
                        dependencies: [cmocka, harness],
                        c_args: '-DTESTS_FOLDER="@0@"'.format(meson.current_source_dir())))
endforeach

if cc.get_id() == 'clang'
  executable('fuzz', 'fuzz.c', dependencies: harness, link_args: '-fsanitize=fuzzer',
             build_by_default: false)
endif

if host_machine.cpu_family() == 'x86_64'
  test('amx', executable('amx_emulation', 'amx_emulation.c', include_directories: includes,
                         dependencies: [cmocka, kernels]))
endif
