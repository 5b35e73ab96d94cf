// Package social tests how players find, hear and see each other. Voice and fingers play in
// virtual time, with no build tag. The rest need Linux, the build tag e2e, and nats-server
// and the other programs that .ci/steps/social.sh installs.
package social
