profile_sources = files(
  'channel.c',
  'code.c',
  'counters.c',
  'counts.c',
  'executions.c',
  'family.c',
  'footprint.c',
  'history.c',
  'image.c',
  'launch.c',
  'loops.c',
  'marked.c',
  'plan.c',
  'profile.c',
  'recording.c',
  'regions.c',
  'routine.c',
  'tallies.c',
  'timeline.c',
  'unlisted.c',
  'unwind.c',
  'windows.c',
)
x86_sources = files(
  'x86/assembler.c',
  'x86/counting.c',
  'x86/decode.c',
  'x86/idioms.c',
  'x86/operation.c',
  'x86/patches.c',
  'x86/tracing.c',
)
no_isa_sources = files('evidence/no_operations.c', 'no_isa.c')
is_x86 = host_machine.cpu_family() == 'x86_64'
subdir('evidence')
profile_sources += evidence_sources
profile_sources += is_x86 and zydis.found() ? x86_sources : no_isa_sources

agent_sources = files(
  'agent/copies.c',
  'agent/mappings.c',
  'agent/marks.c',
  'agent/position.c',
  'agent/sampling.c',
  'agent/shared.c',
  'agent/signals.c',
  'agent/threads.c',
  'agent/tracing.c',
  is_x86 ? 'x86/agent.c' : 'aarch64/agent.c',
)
# The agent runs in the middle of the program's own code, so the compiler must not turn its loops
# into calls of the C library, or use the registers that x86/agent.c does not save.
agent_args = ['-O2', '-fno-builtin', '-U_FORTIFY_SOURCE']
agent_args += cc.get_supported_arguments('-fno-tree-loop-distribute-patterns')
agent_args += is_x86 ? ['-mno-avx'] : []
