#include <pthread.h>
#include "_cgo_export.h"

static void *work(void *unused) {
	greet("plum-");
	return unused;
}

void spawn(int count) {
	pthread_t threads[count];
	for (int i = 0; i < count; i++) {
		pthread_create(&threads[i], NULL, work, NULL);
	}
	for (int i = 0; i < count; i++) {
		pthread_join(threads[i], NULL);
	}
}
