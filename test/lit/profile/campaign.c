// Faults with the right output are told apart by their profiles.
// RUN: project %t %s && cd %t
// RUN: grep '^// YAML ' %s | cut -c9- > fire.yaml
// RUN: fire run > %t.text && outcomes > %t.out && FileCheck %s < %t.out
// CHECK: leak: {{.*}} w: anomaly: -: peak RSS
// CHECK: idle: {{.*}} w: masked: -: its {{(resource )?}}profile
// CHECK: unused: {{.*}} w: not-reached
// CHECK: size: {{.*}} w: anomaly: -: peak RSS
// CHECK: quiet: {{.*}} w: masked: -: -
// CHECK: spin: {{.*}} w: hang
// CHECK: rest: {{.*}} w: anomaly

// The leak, of 160 MB, is past the ordinary limit unless the file sets that.
// RUN: FileCheck --check-prefix=TABLE %s < %t.text
// TABLE: Profiles, with the run count
// TABLE-NEXT: w
// TABLE-NEXT: control {{clean|undecided}} ({{[0-9]+}})
// TABLE-NEXT: control, switchable build {{clean|undecided}} (
// TABLE-NEXT: bclean campaign.c:{{.*}} anomaly (
// RUN: fire report --format json | FileCheck --check-prefix=JSON %s
// JSON: "profiles":{"workloads":["w"],"rows":[{"name":"control","fault":null,
// JSON: "function":"leak",{{.*}}"profile":{"anomaly":true,"runs":

// RUN: fire report -o %t.html && page-text %t.html view=profiles | FileCheck --check-prefix=PAGE %s
// PAGE: control{{.*}}{{clean|undecided}} (
// PAGE: campaign.c:{{[0-9]+}} · leak · bclean
// PAGE: anomaly (
// PAGE: DAMICORE clustering of the runs
// PAGE-DAG: cluster {{[0-9]+}}: original, run 1
// PAGE-DAG: cluster {{[0-9]+}}: with the fault, run 1
// PAGE: chart: Resident memory: original, with the fault

// Results are reused with their controls, and a replay profiles again.
// RUN: fire run | diff - %t.text
// RUN: fire replay $(grep ^leak %t.out | awk '{print $NF}') | grep 'Outcome *anomaly'
// RUN: echo 'limits: {memory: 50MB}' >> fire.yaml
// RUN: fire run --models bclean --sandbox none && outcomes | grep '^leak: .* exhausted'

// RUN: sed -i 's/max-runs: 12/max-runs: 0/' fire.yaml
// RUN: exits 2 fire run 2>&1 | grep "fire.yaml:3: 'max-runs' must be from"
// RUN: sed -i '/^profiling/d; s/^workloads.*/tests: .\/campaign/' fire.yaml
// RUN: fire run --models bclean | grep 'no resource profile was recorded'

// YAML build: cc -o campaign campaign.c
// YAML workloads: {w: ./campaign}
// YAML profiling: {false-alarms: 0.5%, max-runs: 12}
// YAML faults:
// YAML   - {code: [leak, idle, unused], model: bclean}
// YAML   - {return: size, model: set, value: 20000000, profile: true}
// YAML   - {return: quiet, model: set, value: 20000000}
// YAML   - {code: spin, model: infinite}
// YAML   - {code: rest, model: sleep}
#include <stdlib.h>
#include <string.h>

static char *fill(size_t Size) { return memset(malloc(Size), 1, Size); }
static void leak(void) { free(fill(4000000)); }
static void idle(void) { free(NULL); }
void unused(void) { free(fill(1)); }
static int size(void) { return 100; }
static int quiet(void) { return 100; }
static void spin(void) {
  for (int I = 0; I < 40; ++I)
    leak();
}
static void rest(void) {}

int main(void) {
  spin();
  for (int I = 0; I < 5; ++I)
    rest();
  idle();
  return *fill(size()) - *fill(quiet());
}
