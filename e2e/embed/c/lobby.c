/* Finding a game, in the lobby that its argument names, and roles. */
#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "rig.h"

static void next_frame(void) {
  struct timespec t = {0, 1000000000 / 100};
  nanosleep(&t, NULL);
}

static BatonResult joined(BatonRoom visit) {
  while (baton_join_status(visit) == BATON_ERR_JOINING) next_frame();
  return baton_join_status(visit);
}

static BatonResult found(BatonRoomSearch search, BatonRoomPage *page) {
  while (baton_search_page(search, page) == BATON_ERR_JOINING) next_frame();
  return baton_search_page(search, page);
}

static void finding(const char *url) {
  BatonRoom host, guest, match;
  BatonRoomSearch search;
  BatonListing ours;
  BatonRoomPage page;
  char code[16];

  BatonListingProperty pier[] = {{"map", "pier"}};
  BatonListing listing = {.size = 2, .listed = true, .properties = pier, .property_count = 1};
  OK(baton_create_room(url, &listing, NULL, &builtin, &host)); /* returns at once, as baton_join does */
  OK(joined(host));
  OK(baton_listing(host, &ours));
  snprintf(code, sizeof code, "%s", ours.code);
  CHECK(strlen(code) == 9 && ours.players == 1 && ours.size == 2 && ours.listed);

  BatonRoomQuery query = {.properties = pier, .property_count = 1, .vacant = true};
  OK(baton_list_rooms(url, &query, NULL, &search));
  OK(found(search, &page));
  CHECK(page.total == 1 && page.room_count == 1 && !*page.next && !strcmp(page.rooms->code, code));
  CHECK(page.rooms->property_count == 1 && !strcmp(page.rooms->properties->value, "pier"));
  OK(baton_search_free(search));
  FAILS(STALE, baton_search_page(search, &page));

  OK(baton_quick_match(url, &query, NULL, NULL, &match));
  OK(joined(match));
  OK(baton_listing(match, &ours));
  CHECK(!strcmp(ours.code, code) && ours.players == 2);
  OK(baton_join_code(url, code, NULL, NULL, &guest));
  FAILS(ROOM_FULL, joined(guest));
  OK(baton_close(guest));

  BatonConfig watching = {.network.watcher = true};
  BatonObjectId object;
  OK(baton_join_code(url, code, &watching, NULL, &guest));
  OK(joined(guest));
  FAILS(NOT_ALLOWED, baton_spawn(guest, &cube, &object));
  OK(baton_close(guest));

  ours.locked = true;
  OK(baton_set_listing(match, &ours));
  for (ours.locked = false; !ours.locked; next_frame()) OK(baton_listing(host, &ours));
  CHECK(ours.property_count == 1 && !strcmp(ours.properties->key, "map"));
  OK(baton_join_code(url, code, &watching, NULL, &guest));
  FAILS(LOCKED, joined(guest));
  OK(baton_close(guest));
  OK(baton_close(match));
  OK(baton_close(host));
}

static void mistakes(const char *url) {
  BatonRoom visit;
  BatonRoomSearch search;
  BatonRoomPage page;
  BatonListingProperty nameless = {NULL, "v"};
  BatonListing listing = {.properties = &nameless, .property_count = 1};
  BatonRoomQuery query = {.limit = 51};
  FAILS(NULL, baton_create_room(url, &listing, NULL, NULL, &visit));
  FAILS(NULL, baton_join_code(url, NULL, NULL, NULL, &visit));
  OK(baton_join_code(url, "2323 2323", NULL, NULL, &visit));
  FAILS(NO_ROOM, joined(visit));
  FAILS(STALE, baton_search_page(visit, &page));
  OK(baton_close(visit));
  OK(baton_list_rooms(url, &query, NULL, &search));
  FAILS(INVALID, found(search, &page));
  OK(baton_search_free(search));
  OK(baton_list_rooms(url, NULL, NULL, &search));
  OK(baton_search_free(search)); /* while it is under way */
  FAILS(STALE, baton_search_free(search));
}

static void roles(void) {
  const BatonMember members[] = {{ANN}, {BOB, .no_kick = true}, {CY, .watcher = true}};
  BatonMember member;
  open_room(NULL);
  for (BatonPeerId id = ANN; id <= CY; id++) OK(baton_set_members(room[id], members, LENGTH(members)));
  play(2);
  OK(baton_member(ann, CY, &member));
  CHECK(member.watcher && !member.no_kick);
  FAILS(NOT_ALLOWED, baton_kick(bob, CY));
  FAILS(NOT_ALLOWED, baton_kick(cy, BOB));
  OK(baton_kick(ann, CY));
  play(30);
  CHECK(event(bob, BATON_EVENT_KICKED).by == ANN && event(cy, BATON_EVENT_KICKED).by == ANN);
  close_room();
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  finding(argv[1]);
  mistakes(argv[1]);
  roles();
  return 0;
}
