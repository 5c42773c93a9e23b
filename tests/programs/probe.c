// Makes one ConfigMap, so that it has done some work, and then tries one thing that a program may
// do. It prints what came of that, and sleeps.
//
//   probe KUBERNETES_URL WHAT [ARGUMENT]
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/select.h>
#include <sys/timerfd.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char* url;
static char** words;
static double began;

static double read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void say_done(const char* what) {
  printf("%s after %.0f s\n", what, read_clock(CLOCK_MONOTONIC) - began);
  began = read_clock(CLOCK_MONOTONIC);
}

static struct sockaddr_in address_of(const char* host, const char* port) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)atoi(port))};
  inet_pton(AF_INET, host, &address.sin_addr);
  return address;
}

static int connect_to(const char* host, const char* port) {
  const struct sockaddr_in address = address_of(host, port);
  const int peer = socket(AF_INET, SOCK_STREAM, 0);
  return connect(peer, (const struct sockaddr*)&address, sizeof address) == 0 ? peer : -1;
}

static void make_map(const char* name, long value) {
  char body[200];
  snprintf(body, sizeof body,
           "{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"name\":\"%s\"},"
           "\"data\":{\"value\":\"%ld\"}}",
           name, value);
  const int api = connect_to("127.0.0.1", strrchr(url, ':') + 1);
  dprintf(api,
          "POST /api/v1/namespaces/default/configmaps HTTP/1.0\r\n"
          "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
          strlen(body), body);
  while (read(api, body, sizeof body) > 0) {
  }
  close(api);
}

static void on_alarm(int signal) {
  (void)signal;
}

static void* write_later(void* pipe_end) {
  sleep(7);
  dprintf(*(int*)pipe_end, "x");
  return NULL;
}

static void try_waits(void) {
  int ends[2];
  if (pipe(ends) != 0) abort();
  sleep(1);
  say_done("sleep");
  poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 2000);
  say_done("poll");
  fd_set readable;
  FD_ZERO(&readable);
  FD_SET(ends[0], &readable);
  select(ends[0] + 1, &readable, NULL, NULL, &(struct timeval){3, 0});
  say_done(FD_ISSET(ends[0], &readable) ? "select, wrongly" : "select");
  epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, 4000);
  say_done("epoll");

  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_sec += 5;
  pthread_mutex_lock(&mutex);
  pthread_cond_timedwait(&condition, &mutex, &until);
  say_done("condition");

  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
  alarm(6);
  char byte;
  say_done(read(ends[0], &byte, 1) < 0 && errno == EINTR ? "alarm" : "alarm, wrongly");

  pthread_t writer;
  pthread_create(&writer, NULL, write_later, &ends[1]);
  if (read(ends[0], &byte, 1) != 1) abort();
  pthread_join(writer, NULL);
  say_done("pipe");

  const pid_t child = fork();
  if (child == 0) execlp("sleep", "sleep", "8", NULL);
  waitpid(child, NULL, 0);
  say_done("child");

  const pid_t victim = fork();
  if (victim == 0) pause();
  sleep(9);
  kill(victim, SIGKILL);
  waitpid(victim, NULL, 0);
  say_done("kill");

  while (read_clock(CLOCK_MONOTONIC) < began + 0.6) {
  }
  say_done("busy loop");
}

static void* race(void* name) {
  for (int turn = 0; turn < 3; ++turn) getpid();
  long luck;
  if (getrandom(&luck, sizeof luck, 0) < 0) abort();
  printf("%s", (char*)name);
  make_map(name, luck + getpid() + (long)(read_clock(CLOCK_REALTIME) * 1e6));
  return NULL;
}

static void try_threads(void) {
  static char names[][2] = {"a", "b", "c", "d"};
  pthread_t threads[4];
  printf("order ");
  for (int index = 0; index < 4; ++index) pthread_create(&threads[index], NULL, race, names[index]);
  for (int index = 0; index < 4; ++index) pthread_join(threads[index], NULL);
  printf("\n");
}

static void* execute_again(void* unused) {
  (void)unused;
  execl(words[0], words[0], url, "waits", NULL);
  abort();
}

static void try_exec_in_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, execute_again, NULL);
}

static void* outlive_main(void* main_thread) {
  pthread_join(*(pthread_t*)main_thread, NULL);
  sleep(3);
  say_done("outlived");
  pause();
  return NULL;
}

static void try_main_thread_exit(void) {
  static pthread_t threads[2];
  threads[0] = pthread_self();
  pthread_create(&threads[1], NULL, outlive_main, &threads[0]);
  pthread_exit(NULL);
}

static volatile int released;

static void* release_later(void* unused) {
  usleep((useconds_t)atoi(words[3]));
  released = 1;
  return unused;
}

static void try_spin(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, release_later, NULL);
  usleep(10);
  while (!released) {
  }
  printf("released\n");
}

static void try_timerfd(void) {
  timerfd_settime(timerfd_create(CLOCK_MONOTONIC, 0), 0, &(struct itimerspec){{0, 0}, {99, 0}},
                  NULL);
}

static void try_connect(void) {
  const int peer = connect_to(words[3], words[4]);
  if (peer < 0) {
    printf("connect: %s\n", strerror(errno));
    return;
  }
  char answer[100] = "";
  dprintf(peer, "ping");
  if (read(peer, answer, sizeof answer - 1) < 0) abort();
  say_done(answer);
}

static void try_insist(void) {
  for (;; sleep(1)) connect_to(words[3], words[4]);
}

static void try_datagram(void) {
  struct sockaddr_in to = address_of(words[3], words[4]);
  const int sender = socket(AF_INET, SOCK_DGRAM, 0);
  struct msghdr message = {&to, sizeof to, &(struct iovec){"ping", 4}, 1, NULL, 0, 0};
  const long sent_to = sendto(sender, "ping", 4, 0, (struct sockaddr*)&to, sizeof to);
  const long sent_message = sendmsg(sender, &message, 0);
  const int sent_several = sendmmsg(sender, &(struct mmsghdr){message, 0}, 1, 0);
  const int connected = connect(sender, (struct sockaddr*)&to, sizeof to);
  printf("sent %ld %ld %d %d\n", sent_to, sent_message, sent_several, connected);
}

static void try_unix(void) {
  struct sockaddr_un to = {.sun_family = AF_UNIX};
  snprintf(to.sun_path, sizeof to.sun_path, "%s", words[3]);
  printf("unix %d\n", connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr*)&to, sizeof to));
}

static void try_own_listeners(void) {
  struct sockaddr_in own = address_of("0.0.0.0", words[3]);
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  const int receiver = socket(AF_INET, SOCK_DGRAM, 0);
  if (bind(listener, (struct sockaddr*)&own, sizeof own) != 0 || listen(listener, 1) != 0 ||
      bind(receiver, (struct sockaddr*)&own, sizeof own) != 0) {
    abort();
  }
  dprintf(connect_to("127.0.0.1", words[3]), "stream");
  socklen_t size = sizeof own;
  const int served = accept(listener, (struct sockaddr*)&own, &size);
  char stream[10] = "";
  char datagram[10] = "";
  const struct sockaddr_in to = address_of("127.0.0.1", words[3]);
  sendto(socket(AF_INET, SOCK_DGRAM, 0), "datagram", 8, 0, (const struct sockaddr*)&to, sizeof to);
  if (read(served, stream, 9) < 0 || read(receiver, datagram, 9) < 0) abort();
  printf("%s from %s, %s\n", stream, inet_ntoa(own.sin_addr), datagram);
}

static void try_wall_clock(void) {
  for (const double start = read_clock(CLOCK_REALTIME); read_clock(CLOCK_REALTIME) < start + 3000;)
    sleep(1);
  printf("the clock jumped\n");
}

int main(int count, char** given) {
  static const struct {
    const char* name;
    void (*action)(void);
  } actions[] = {{"waits", try_waits},
                 {"threads", try_threads},
                 {"exec-in-thread", try_exec_in_thread},
                 {"main-thread-exit", try_main_thread_exit},
                 {"spin", try_spin},
                 {"timerfd", try_timerfd},
                 {"connect", try_connect},
                 {"insist", try_insist},
                 {"datagram", try_datagram},
                 {"unix", try_unix},
                 {"own-listeners", try_own_listeners},
                 {"wall-clock", try_wall_clock}};
  if (count < 3) return EXIT_FAILURE;
  words = given;
  url = given[1];
  setvbuf(stdout, NULL, _IONBF, 0);
  make_map("hello", 0);
  began = read_clock(CLOCK_MONOTONIC);
  for (size_t index = 0; index < sizeof actions / sizeof *actions; ++index) {
    if (strcmp(given[2], actions[index].name) == 0) actions[index].action();
  }
  for (;;) pause();
}
