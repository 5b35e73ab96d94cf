/* What the Go side needs besides baton.h. It is not for games. */
#include <stdlib.h>

#include "baton.h"

/* cgo has no const. With these names in the exported functions, the C compiler
 * checks every one of them against its declaration in baton.h. */
typedef const char InChar;
#define INPUT(name) typedef const Baton##name In##name;
INPUT(Avatar) INPUT(BodyId) INPUT(BodyDef) INPUT(Config) INPUT(Def) INPUT(JointDef) INPUT(Member) INPUT(Message)
INPUT(Motion) INPUT(Pair) INPUT(PhysicsConfig) INPUT(Pose) INPUT(QueryFilter) INPUT(Scope) INPUT(Shape) INPUT(State)
INPUT(Sweep) INPUT(Value) INPUT(Vec3)

void libbaton_set_last_error(const char *text, size_t size);
