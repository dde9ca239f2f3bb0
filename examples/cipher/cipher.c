// Encrypts a file in chunks on several threads, with a key from a password,
// and prints a digest of the chunks' tags. The salt is fixed so that runs can
// be compared: do not trust this program with secrets.
#include <fcntl.h>
#include <openssl/evp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { Threads = 4, TagSize = 16, LargestChunk = 4 << 20, KeyRounds = 20000 };
enum Algorithm { Aes, ChaCha };

struct Job {
  enum Algorithm Method;
  const char *Password;
  int Input, Output;
  size_t ChunkSize, Chunks;
  unsigned char *Tags;

  pthread_mutex_t KeyLock;
  int HasKey;
  unsigned char Key[32];

  pthread_mutex_t QueueLock;
  size_t Next;
};

struct Chunk {
  size_t Index;
  int Size;
  unsigned char *Plain, *Sealed;
};

static void require(int Condition, const char *Action) {
  if (Condition)
    return;
  fprintf(stderr, "cipher: cannot %s\n", Action);
  exit(1);
}

// Key derivation is slow, so only the first thread to take KeyLock runs it.
static void deriveKey(struct Job *Job) {
  pthread_mutex_lock(&Job->KeyLock);
  if (!Job->HasKey) {
    require(PKCS5_PBKDF2_HMAC(Job->Password, -1, (const unsigned char *)"salt",
                              4, KeyRounds, EVP_sha256(), sizeof Job->Key,
                              Job->Key),
            "derive the key");
    Job->HasKey = 1;
  }
  pthread_mutex_unlock(&Job->KeyLock);
}

static size_t takeChunk(struct Job *Job) {
  pthread_mutex_lock(&Job->QueueLock);
  size_t Index = Job->Next++;
  pthread_mutex_unlock(&Job->QueueLock);
  return Index;
}

static void seal(struct Job *Job, const EVP_CIPHER *Cipher,
                 struct Chunk *Chunk) {
  unsigned char Nonce[12] = {0};
  memcpy(Nonce, &Chunk->Index, sizeof Chunk->Index);
  EVP_CIPHER_CTX *Context = EVP_CIPHER_CTX_new();
  int Size = 0;
  require(EVP_EncryptInit_ex(Context, Cipher, nullptr, Job->Key, Nonce) &&
              EVP_EncryptUpdate(Context, Chunk->Sealed, &Size, Chunk->Plain,
                                Chunk->Size) &&
              EVP_EncryptFinal_ex(Context, Chunk->Sealed + Size, &Size) &&
              EVP_CIPHER_CTX_ctrl(Context, EVP_CTRL_AEAD_GET_TAG, TagSize,
                                  Chunk->Sealed + Chunk->Size),
          "encrypt");
  EVP_CIPHER_CTX_free(Context);
}

static void encryptChunk(struct Job *Job, struct Chunk *Chunk) {
  Chunk->Sealed = malloc(Job->ChunkSize + TagSize);
  require(Chunk->Sealed != nullptr, "allocate a chunk");
  switch (Job->Method) {
  case Aes:
    seal(Job, EVP_aes_256_gcm(), Chunk);
    break;
  case ChaCha:
    seal(Job, EVP_chacha20_poly1305(), Chunk);
    break;
  }
  memcpy(Job->Tags + Chunk->Index * TagSize, Chunk->Sealed + Chunk->Size,
         TagSize);
  off_t Offset = Chunk->Index * (Job->ChunkSize + TagSize);
  require(pwrite(Job->Output, Chunk->Sealed, Chunk->Size + TagSize, Offset) ==
              Chunk->Size + TagSize,
          "write the output");
  free(Chunk->Sealed);
}

static void *work(void *Argument) {
  struct Job *Job = Argument;
  struct Chunk Chunk = {0};
  Chunk.Plain = malloc(LargestChunk);
  require(Chunk.Plain != nullptr, "allocate a buffer");
  deriveKey(Job);
  while ((Chunk.Index = takeChunk(Job)) < Job->Chunks) {
    Chunk.Size = pread(Job->Input, Chunk.Plain, Job->ChunkSize,
                       Chunk.Index * Job->ChunkSize);
    require(Chunk.Size > 0, "read the input");
    encryptChunk(Job, &Chunk);
  }
  free(Chunk.Plain);
  return nullptr;
}

// Returns FileSize / ChunkCount, clamped to an efficient size for disk I/O.
static size_t chooseChunkSize(size_t FileSize, size_t ChunkCount) {
  size_t Size = FileSize / ChunkCount;
  return Size < 4096 ? 4096 : Size > LargestChunk ? LargestChunk : Size;
}

static void encryptFile(struct Job *Job) {
  pthread_t Workers[Threads];
  for (int I = 0; I < Threads; ++I)
    pthread_create(&Workers[I], nullptr, work, Job);
  for (int I = 0; I < Threads; ++I)
    pthread_join(Workers[I], nullptr);
}

static void printDigest(const unsigned char *Bytes, size_t Size) {
  unsigned char Digest[32];
  require(EVP_Digest(Bytes, Size, Digest, nullptr, EVP_sha256(), nullptr),
          "hash");
  for (size_t I = 0; I < sizeof Digest; ++I)
    printf("%02x", Digest[I]);
  putchar('\n');
}

int main(int Argc, char **Argv) {
  if (Argc != 5 ||
      (strcmp(Argv[1], "aes") != 0 && strcmp(Argv[1], "chacha") != 0)) {
    fputs("usage: cipher aes|chacha PASSWORD INPUT OUTPUT\n", stderr);
    return 2;
  }
  struct Job Job = {.Method = strcmp(Argv[1], "aes") == 0 ? Aes : ChaCha,
                    .Password = Argv[2],
                    .Input = open(Argv[3], O_RDONLY),
                    .KeyLock = PTHREAD_MUTEX_INITIALIZER,
                    .QueueLock = PTHREAD_MUTEX_INITIALIZER};
  struct stat Input = {0};
  require(Job.Input >= 0 && fstat(Job.Input, &Input) == 0, "open the input");
  Job.Output = open(Argv[4], O_WRONLY | O_CREAT | O_TRUNC, 0600);
  require(Job.Output >= 0, "open the output");

  Job.ChunkSize = chooseChunkSize(Input.st_size, 256);
  Job.Chunks = (Input.st_size + Job.ChunkSize - 1) / Job.ChunkSize;
  Job.Tags = calloc(Job.Chunks + 1, TagSize);
  require(Job.Tags != nullptr, "allocate the tags");
  encryptFile(&Job);
  printDigest(Job.Tags, Job.Chunks * TagSize);
  free(Job.Tags);
  return 0;
}
