// Removes the IPC objects that outlive their processes.
#include "exec/Supervisor.h"

#include <mqueue.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>

namespace fire {

void removeMessageQueues(const fs::path &Directory) {
  std::error_code IgnoredError;
  for (const fs::path &Entry : fs::directory_iterator(Directory, IgnoredError))
    mq_unlink(("/" + Entry.filename().native()).c_str());
}

void removeSystemVObjects() {
  union {
    shmid_ds Segment;
    semid_ds Semaphores;
    msqid_ds Queue;
    char Padding[512];
  } IpcInfo;
  for (int I = shmctl(0, IPC_INFO, &IpcInfo.Segment); I >= 0; --I)
    shmctl(shmctl(I, SHM_STAT, &IpcInfo.Segment), IPC_RMID, nullptr);
  for (int I = semctl(0, 0, IPC_INFO, &IpcInfo); I >= 0; --I)
    semctl(semctl(I, 0, SEM_STAT, &IpcInfo), 0, IPC_RMID);
  for (int I = msgctl(0, IPC_INFO, &IpcInfo.Queue); I >= 0; --I)
    msgctl(msgctl(I, MSG_STAT, &IpcInfo.Queue), IPC_RMID, nullptr);
}

} // namespace fire
