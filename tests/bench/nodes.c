/* Plays many nodes to the service on loopback: nodes COUNT ROUNDS SECONDS-PER-ROUND.
 * Each report has a connection and a credential of its own, 8 jobs and 8 GPUs. */
#include <arpa/inet.h>
#include <munge.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    JOBS = 8,
    MOST_NODES = 100000,
    MOST_ROUNDS = 10,
    MOST_SECONDS = 60,
};

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static char *add_report(char *end, long node, long round)
{
    end += sprintf(
        end,
        "{\"cluster\":\"lab\",\"report\":{\"version\":1,\"sequence\":%ld,\"milliseconds\":30000,"
        "\"driver\":\"550.54.15\",\"stray_gpu_percent\":0,\"jobs\":[",
        round);
    for (long i = 0; i < JOBS; i++)
        end += sprintf(end,
                       "%s{\"id\":%ld,\"source\":\"cgroup\",\"step_ended\":false,\"millicpus\":%ld,"
                       "\"memory_mib\":%ld,\"gpu_percent\":%ld,\"gpu_memory_mib\":30000}",
                       i ? "," : "", node * JOBS + i + 1, random() % 8000, random() % 64000,
                       random() % 100);
    end = stpcpy(end, "],\"gpus\":[");
    for (long i = 0; i < JOBS; i++)
        end +=
            sprintf(end,
                    "%s{\"model\":\"NVIDIA A100-SXM4-40GB\",\"percent\":%ld,\"memory_mib\":30000,"
                    "\"memory_total_mib\":40960}",
                    i ? "," : "", random() % 100);
    return stpcpy(end, "]}}");
}

static int send_report(munge_ctx_t munge, long node, long round)
{
    const struct sockaddr_in service = {
        .sin_family = AF_INET, .sin_port = htons(6825), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sha256_ctx context;
    uint8_t hash[SHA256_DIGEST_SIZE];
    char seal[2 * sizeof(hash) + 1];
    char text[4096];
    char answer[512] = "";
    char *credential = NULL;
    int line = sprintf(text, "PUT /api/v1/samples/node%ld\n", node);
    size_t size = (size_t)(add_report(text + line, node, round) - text);

    sha256_init(&context);
    sha256_update(&context, size, (uint8_t *)text);
    sha256_digest(&context, sizeof(hash), hash);
    for (size_t i = 0; i < sizeof(hash); i++)
        sprintf(seal + 2 * i, "%02x", hash[i]);
    int file = socket(AF_INET, SOCK_STREAM, 0);
    if (munge_encode(&credential, munge, seal, sizeof(seal) - 1) == EMUNGE_SUCCESS &&
        connect(file, (const struct sockaddr *)&service, sizeof(service)) == 0 &&
        dprintf(file,
                "%.*s HTTP/1.1\r\nHost: ctl\r\nConnection: close\r\nAuthorization: Munge %s\r\n"
                "Content-Length: %zu\r\n\r\n%s",
                line - 1, text, credential, size - (size_t)line, text + line) > 0 &&
        recv(file, answer, sizeof(answer) - 1, MSG_WAITALL) < 0)
        perror("recv");
    close(file);
    free(credential);
    return strncmp(answer, "HTTP/1.1 200", strlen("HTTP/1.1 200")) == 0;
}

int main(int argc, char **argv)
{
    long nodes = argc == 4 ? strtol(argv[1], NULL, 10) : 0;
    long rounds = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    long seconds = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    munge_ctx_t munge = munge_ctx_create();
    double start = now();
    long taken = 0;

    if (nodes < 1 || nodes > MOST_NODES || rounds < 1 || rounds > MOST_ROUNDS || seconds < 0 ||
        seconds > MOST_SECONDS || !munge)
        return 2;
    alarm((unsigned)(rounds * (seconds + MOST_SECONDS)));
    munge_ctx_set(munge, MUNGE_OPT_UID_RESTRICTION, 0);
    for (long i = 0; i < nodes * rounds; i++) {
        double early = start + (double)(i * seconds) / (double)nodes - now();
        if (early > 0)
            usleep((useconds_t)(early * 1e6));
        taken += send_report(munge, i % nodes, i / nodes);
    }
    printf("%ld of %ld reports taken in %.1f s\n", taken, nodes * rounds, now() - start);
    munge_ctx_destroy(munge);
    return taken != nodes * rounds;
}
