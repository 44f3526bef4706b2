/* A function that can fail returns false and fills in the `struct error` that it takes last. */
#ifndef MODEL_ERROR_H
#define MODEL_ERROR_H

/* The program's exit statuses. */
enum status {
    STATUS_DONE = 0,
    STATUS_NOT_MET = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_UNMEASURABLE = 3,
    STATUS_INTERRUPTED = 130,
};

struct error {
    enum status status;
    char message[1024]; /* names the thing and the cause */
};

void error_fill(struct error *err, enum status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "CONTEXT: " before the message. */
void error_prefix(struct error *err, const char *context);

/* Each fills in the error and is false. */
#define BAD_INPUT(err, ...) (error_fill(err, STATUS_BAD_INPUT, __VA_ARGS__), false)
#define UNMEASURABLE(err, ...) (error_fill(err, STATUS_UNMEASURABLE, __VA_ARGS__), false)
#define INTERRUPTED(err) (error_fill(err, STATUS_INTERRUPTED, "interrupted"), false)
#define FAILED_IN(err, context) (error_prefix(err, context), false)

#endif
