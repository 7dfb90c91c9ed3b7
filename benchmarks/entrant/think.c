/* Native code for the rehearsal's entrants. */
#include <time.h>

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

void think(double seconds) {
    double until = cpu_seconds() + seconds;
    while (cpu_seconds() < until) {
    }
}
