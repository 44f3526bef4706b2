project('zydis', 'c', version: '4.1.1', license: 'MIT', default_options: ['werror=false'])

zycore = subproject('zycore').get_variable('zycore_dep')
sources = []
foreach name : ['Decoder', 'DecoderData', 'Disassembler', 'Encoder', 'EncoderData', 'Formatter',
                'FormatterATT', 'FormatterBase', 'FormatterBuffer', 'FormatterIntel', 'MetaInfo',
                'Mnemonic', 'Register', 'Segment', 'SharedData', 'String', 'Utils', 'Zydis']
  sources += 'src/@0@.c'.format(name)
endforeach

zydis_dep = declare_dependency(
  link_with: static_library('Zydis', sources, include_directories: ['include', 'src'],
                            c_args: ['-DZYDIS_STATIC_BUILD', '-DNDEBUG', '-w'], dependencies: zycore),
  include_directories: include_directories('include', is_system: true),
  compile_args: '-DZYDIS_STATIC_BUILD', dependencies: zycore)
