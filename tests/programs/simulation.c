/* Stands for a simulation: it computes for a moment, and then has an effect that must happen once.
 * Usage: simulation write|append|count|send|forever FILE */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static volatile double value = 1;

static void compute(void)
{
    for (long i = 0; i < 40000000; i++)
        value = value * 0.5 + 1;
}

static int count_in_mapped_file(const char *path)
{
    char *digit = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0);
    return digit == MAP_FAILED ? 1 : !++*digit;
}

static int send_message(const char *path)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    const int sender = socket(AF_UNIX, SOCK_DGRAM, 0);
    return sender < 0 ||
           sendto(sender, "done", 4, 0, (struct sockaddr *)&address, sizeof address) != 4;
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    const char *effect = arguments[1], *path = arguments[2];

    compute();
    if (strcmp(effect, "count") == 0)
        return count_in_mapped_file(path);
    if (strcmp(effect, "send") == 0)
        return send_message(path);
    FILE *file = fopen(path, strcmp(effect, "append") == 0 ? "a" : "w");
    if (!file || fprintf(file, "result %g\n", value) < 0 || fclose(file) != 0)
        return 1;
    while (strcmp(effect, "forever") == 0)
        value = value * 0.5 + 1;
    return 0;
}
