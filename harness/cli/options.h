/* Every option of every command, and how their values are read. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "model/error.h"
#include "model/list.h"

/* X(identifier, long name, short name, argument or nullptr, help) */
#define OPTIONS(X)                                                                                 \
    X(OUTPUT, "output", 'o', "PATH",                                                               \
      "Save here. A folder's name may hold {host} or the MPI {rank}")                              \
    X(FORCE, "force", 0, nullptr, "Replace files that are already in the output folder")           \
    X(JSON, "json", 0, nullptr, "Print the result as JSON, and save nothing unless -o is given")   \
    X(VERBOSE, "verbose", 'v', nullptr, "Print every row, not just the main ones")                 \
    X(ONLY, "only", 0, "compute|memory", "Measure only arithmetic, or only bandwidth")             \
    X(ISA, "isa", 0, "NAME,...",                                                                   \
      "Instruction sets: scalar, sse, avx, avx2, avx512, amx, neon, sve")                          \
    X(PRECISION, "precision", 0, "NAME", "The number format: fp64, fp32, fp16, bf16 or int8")      \
    X(THREADS, "threads", 0, "N|all", "How many threads; they get a core each, while cores last")  \
    X(CPUS, "cpus", 0, "LIST", "Use only these CPUs, such as 0-3,8 or (in this order) 5,0")        \
    X(MEMORY, "memory", 0, "2xDDR5-5200", "Each socket's 64-bit memory channels, and their speed") \
    X(BASE_GHZ, "base-ghz", 0, "GHZ", "The rated base clock")                                      \
    X(BOOST_GHZ, "boost-ghz", 0, "GHZ", "The rated boost clock")                                   \
    X(PRODUCT, "product", 0, "NAME", "A processor from the table, such as 'EPYC 9755'")            \
    X(CORES, "cores", 0, "N", "Cores in each socket")                                              \
    X(SOCKETS, "sockets", 0, "N", "Sockets in each node (default 1)")                              \
    X(NODES, "nodes", 0, "N", "Nodes, for a whole cluster (default 1)")                            \
    X(GHZ, "ghz", 0, "GHZ", "The cores' clock")                                                    \
    X(UARCH, "uarch", 0, "NAME", "The core type, such as zen4")                                    \
    X(SIMD_BITS, "simd-bits", 0, "N", "The width of a vector, in bits")                            \
    X(FMA_UNITS, "fma-units", 0, "N",                                                              \
      "FMAs in each cycle at that width (with --no-fma, multiplies)")                              \
    X(NO_FMA, "no-fma", 0, nullptr, "The core has no fused multiply-add (FMA)")                    \
    X(LIST, "list", 0, nullptr,                                                                    \
      "List the core types; with a NAME, the processors that contain it")                          \
    X(E_CORES, "e-cores", 0, "N", "Efficiency cores, besides --cores")                             \
    X(E_UARCH, "e-uarch", 0, "NAME", "The efficiency cores' type, such as gracemont")              \
    X(E_GHZ, "e-ghz", 0, "GHZ", "The efficiency cores' clock (default: the other cores')")         \
    X(PER_CORE, "per-core", 0, nullptr, "Also measure every core in turn, and name the slow ones") \
    X(CLAIM, "claim", 0, "RATE", "The claimed rate, such as '1.3 TFLOPS' or 83.2GB/s")             \
    X(CLAIM_KIND, "claim-kind", 0, "KIND", "hpl, if the claim is a result of HPL (an Rmax)")       \
    X(CLAIM_SOURCE, "claim-source", 0, "TEXT", "Where the claim was made, for the report")         \
    X(CLAIM_CORES, "claim-cores", 0, "N",                                                          \
      "How many cores the claim is for, if not all of them run here")                              \
    X(CLAIM_GHZ, "claim-ghz", 0, "GHZ", "The clock that the claim assumes")                        \
    X(TOLERANCE, "tolerance", 0, "2%", "How far below the claim still passes (default 2%)")        \
    X(SECONDS, "seconds", 0, "S", "The length of the whole run (default 90)")                      \
    X(KERNEL, "kernel", 0, "NAME",                                                                 \
      "The loop to run: add, load, store, copy, scale, triad or update")                           \
    X(LOAD, "load", 0, "NAME,...",                                                                 \
      "What to run: light, an instruction set, or mixed (FMAs and memory)")                        \
    X(CHART, "chart", 0, "NAME", "Which of a result's charts to draw, such as clock")              \
    X(MACHINE, "machine", 0, "RESULT", "Take the roofs from a saved result")                       \
    X(RERUN, "rerun", 0, nullptr, "Take the times from a second run, with no counters in it")      \
    X(NO_TRAFFIC, "no-traffic", 0, nullptr,                                                        \
      "Time and count the loops, but do not simulate the caches")                                  \
    X(FULL_TRACE, "full-trace", 0, nullptr,                                                        \
      "Simulate the caches all the time; 10 to 50 times slower")                                   \
    X(NO_LIBRARIES, "no-libraries", 0, nullptr,                                                    \
      "Time the libraries' code, but leave it unchanged")                                          \
    X(TOPOLOGY, "topology", 0, "FILE.xml", "Describe this hwloc topology, not this machine")       \
    X(NONTEMPORAL, "nontemporal", 0, nullptr, "Use stores that bypass the caches")                 \
    X(PRESET, "preset", 0, "small|base|large", "A BERT of 12 x 384, 12 x 768 or 24 x 1024")        \
    X(CONFIG, "config", 0, "FILE", "The model's Hugging Face config.json, or its folder")          \
    X(LAYERS, "layers", 0, "N", "The model's layers")                                              \
    X(WIDTH, "width", 0, "N", "The length of a token's vector (hidden_size)")                      \
    X(FFN, "ffn", 0, "N", "The feed-forward's width (default 4 x --width)")                        \
    X(GATED, "gated", 0, nullptr, "The feed-forward is gated, as with SwiGLU")                     \
    X(HEADS, "heads", 0, "N", "Attention heads (default: one for each 64 of width)")               \
    X(KV_HEADS, "kv-heads", 0, "N", "Heads of keys and values (default --heads)")                  \
    X(HEAD_WIDTH, "head-width", 0, "N", "The width of a head (default --width / --heads)")         \
    X(WINDOW, "window", 0, "N|none", "Tokens that each token sees in sliding-window layers")       \
    X(TOKENS, "tokens", 0, "N", "Tokens in a document; with --lengths, the limit")                 \
    X(LENGTHS, "lengths", 0, "FILE", "Your documents' token counts, as lines or as CSV")           \
    X(COLUMN, "column", 0, "NAME", "The heading of the column of lengths, if it is unusual")       \
    X(DOCUMENTS, "documents", 0, "N", "How many documents the job has, such as 50M")               \
    X(DEADLINE, "deadline", 0, "8h", "Find the cores that finish the job in this time")            \
    X(RATE, "rate", 0, "N", "Find the cores that embed N documents a second")                      \
    X(WEIGHTS, "weights", 0, "fp32|bf16|int8", "The precision of the weights and their products")  \
    X(BATCH, "batch", 0, "N", "Documents that run at once (default 32)")                           \
    X(EFFICIENCY, "efficiency", 0, "F", "The share of the fp32 peak that is reached (0.4)")        \
    X(MEASURE, "measure", 0, nullptr, "Measure that share with real forward passes")               \
    X(POINTS, "points", 0, "FILE.csv", "Your own points; repeat it, or give a shell pattern")      \
    X(PEAK, "peak", 0, "[NAME=]RATE", "Draw a ceiling at this flop rate; repeat it for more")      \
    X(BANDWIDTH, "bandwidth", 0, "[NAME=]RATE", "Draw a slope, such as 80GB/s or L2=400GB/s")      \
    X(BLANK, "blank", 0, nullptr, "Draw the roofs alone, for a worksheet")                         \
    X(CSV, "csv", 0, nullptr, "Print every row as CSV")                                            \
    X(TITLE, "title", 0, "TEXT", "The chart's title; '' for none")                                 \
    X(SUBTITLE, "subtitle", 0, "TEXT", "The line under the title; '' for none")                    \
    X(MODEL, "model", 0, "NAME", "Which bytes to count: levels, classic or cache-aware")           \
    X(SIZE, "size", 0, "9x6cm", "The chart's width and height, in cm, mm, in, pt or px")           \
    X(FONT_SIZE, "font-size", 0, "POINTS", "The size of the chart's text")                         \
    X(XRANGE, "xrange", 0, "LOW:HIGH", "The ends of the horizontal axis, such as 1/16:16")         \
    X(YRANGE, "yrange", 0, "LOW:HIGH", "The ends of the vertical axis")                            \
    X(TICKS, "ticks", 0, "2|10", "Number the axes in powers of 2, or of 10 (the default)")         \
    X(ROOFS, "roofs", 0, "NAME,...", "Draw only these roofs, such as DRAM,L2,compute,scalar")      \
    X(NAME, "name", 0, "TEXT", "What to call a result on the chart; give one for each")            \
    X(NO_SOURCE, "no-source", 0, nullptr, "Leave out the program's source and assembly")           \
    X(SCHEMA, "schema", 0, nullptr, "Print the JSON Schema of a result")

#define OPTION_ID(id, ...) OPT_##id,
enum option { OPT_END, OPTIONS(OPTION_ID) OPTION_COUNT };

struct option_info {
    const char *name;
    char letter;
    const char *argument, *help;
};
extern const struct option_info option_table[OPTION_COUNT];

struct options {
    char **values[OPTION_COUNT]; /* each use of an option with an argument */
    int flags[OPTION_COUNT];
    char **operands; /* ends with nullptr */
    size_t operand_count;
};

struct command {
    const char *name, *operands, *summary, *example;
    const enum option *accepted;    /* ends with OPT_END */
    const char *help[OPTION_COUNT]; /* for the options that mean something else in this command */
    /* `status` starts as STATUS_DONE, and is the exit status if this succeeds. */
    bool (*run)(const struct options *options, enum status *status, struct error *err);
    bool runs_operands; /* so options after the first operand are not ours */
};

const char *option_help(const struct command *command, enum option option);

/* `arguments` starts with the command's name. --help prints the help and exits. */
bool options_parse(const struct command *command, char **arguments, struct options *options,
                   struct error *err);
void options_free(struct options *options);

bool option_given(const struct options *options, enum option option);

/* Fails with "--name WHY" if one of these, which end with OPT_END, was given. */
bool options_refuse(const struct options *options, const enum option *refused, const char *why,
                    struct error *err);

/* The last value given, or nullptr. */
const char *option_text(const struct options *options, enum option option);

/* The items of a list with commas, over every use of the option; for g_strfreev. */
char **option_items(const struct options *options, enum option option);

/* Each of these leaves its output alone if the option was not given. */
bool option_count(const struct options *options, enum option option, int limit, int *count,
                  struct error *err);
bool option_number(const struct options *options, enum option option, const char *unit,
                   double limit, double *value, struct error *err);
bool option_clock(const struct options *options, enum option option, double *hz, struct error *err);
/* One count for --threads; "all" leaves it alone too. */
bool option_threads(const struct options *options, int *threads, struct error *err);
bool option_choice(const struct options *options, enum option option, const char *const *names,
                   int *index, struct error *err);
/* A bit for each name in the list. */
bool option_choices(const struct options *options, enum option option, const char *const *names,
                    unsigned *mask, struct error *err);

/* "--name". */
const char *option_name(enum option option);

#endif
