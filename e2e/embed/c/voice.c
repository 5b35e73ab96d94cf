/* Voice and skeletons, from a world to a session and back. */
#include "rig.h"

static BatonAvatar avatar_at(float x) {
  return (BatonAvatar){.head.position = {x, 1.6f, 0}, .left.position = {x - 0.3f, 1, 0}, .right.position = {x + 0.3f, 1, 0}};
}

/* Has one say a frame, and returns how many another then has due. */
static size_t say(BatonRoom speaker, BatonRoom listener, BatonVoiceFrame *frame) {
  size_t count;
  play(20);
  OK(baton_speak(speaker, (BatonBytes){"opus", 4}, 0.25f));
  OK(baton_speak(speaker, (BatonBytes){0}, 0));
  play(10);
  if (baton_hear(listener, now, NULL, 0, &count) == BATON_ERR_SHORT_BUFFER) OK(baton_hear(listener, now, frame, 1, &count));
  return count;
}

static void voice(void) {
  static const char large[BATON_MAX_VOICE_FRAME + 1];
  BatonVoiceFrame frame;
  BatonAvatar here = avatar_at(0), there = avatar_at(9);
  float level;
  CHECK(say(ann, cy, &frame) == 1 && frame.peer == ANN && says(frame.data, "opus") && !frame.lost && frame.next.size == 0);
  CHECK(say(cy, ann, &frame) == 1 && frame.peer == CY);
  OK(baton_mute(cy, ANN, true));
  CHECK(say(ann, cy, &frame) == 0);
  OK(baton_mute(cy, ANN, false));
  OK(baton_set_avatar(ann, &here));
  OK(baton_set_avatar(cy, &there));
  OK(baton_set_hearing_range(cy, 8));
  CHECK(say(ann, cy, &frame) == 0);
  OK(baton_set_hearing_range(cy, 10));
  CHECK(say(ann, cy, &frame) == 1);

  OK(baton_speak(ann, (BatonBytes){"opus", 4}, 0.25f));
  OK(baton_voice_level(ann, ANN, &level));
  NEAR(level, 0.25);
  FAILS(LIMIT, baton_speak(ann, (BatonBytes){large, sizeof large}, 0.25f));
  FAILS(NULL, baton_speak(ann, (BatonBytes){NULL, 4}, 0.25f));
  FAILS(INVALID, baton_speak(ann, (BatonBytes){"opus", 4}, NAN));
}

static void skeletons(void) {
  BatonPose joints[BATON_HAND_JOINTS] = {0}, hips = {.position = {9, 0.9f, 0}};
  BatonSkeleton ours = {.avatar = avatar_at(9), .right_joints = joints, .right_joint_count = LENGTH(joints), .points = &hips, .point_count = 1}, seen[2];
  size_t count;
  for (int i = 0; i < BATON_HAND_JOINTS; i++) joints[i].position = (BatonVec3){9.3f, 1, -0.01f * i};
  OK(baton_set_skeleton(cy, &ours));
  play(90);
  OK(baton_skeletons(ann, now, seen, LENGTH(seen), &count));
  CHECK(count == 1 && seen->avatar.peer == CY && seen->left_joint_count == 0 && seen->right_joint_count == BATON_HAND_JOINTS && seen->point_count == 1);
  NEAR(seen->right_joints[25].position.z, -0.25);
  NEAR(seen->points[0].position.y, 0.9);

  ours.right_joint_count--;
  FAILS(INVALID, baton_set_skeleton(cy, &ours));
  ours.right_joints = NULL;
  FAILS(NULL, baton_set_skeleton(cy, &ours));
  FAILS(NULL, baton_set_skeleton(cy, NULL));
}

int main(void) {
  open_room(NULL);
  voice();
  skeletons();
  close_room();
}
