package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"unsafe"

	"github.com/batonphys/baton/peer"
)

func giveSave(out *C.BatonSave, get func() (*peer.Save, error)) error {
	*need(out, "save") = 0
	save, err := get()
	if err == nil {
		*out = register(save)
	}
	return err
}

//export baton_save
func baton_save(h C.BatonRoom, out *C.BatonSave) C.BatonResult {
	return withRoom(h, func(r *room) error {
		return giveSave(out, r.Save)
	})
}

//export baton_save_read
func baton_save_read(data C.BatonBytes, out *C.BatonSave) C.BatonResult {
	return guard(func() error {
		return giveSave(out, func() (*peer.Save, error) { return peer.ReadSave(bytes.NewReader(borrow(data, "data"))) })
	})
}

//export baton_save_read_file
func baton_save_read_file(path *C.InChar, out *C.BatonSave) C.BatonResult {
	return guard(func() error {
		return giveSave(out, func() (*peer.Save, error) { return peer.ReadSaveFile(text(path, "path")) })
	})
}

//export baton_save_write
func baton_save_write(save C.BatonSave, out *C.char, capacity C.size_t, count *C.size_t) C.BatonResult {
	return guard(func() error {
		to := listOf((*byte)(unsafe.Pointer(out)), capacity, count)
		var data bytes.Buffer
		if _, err := lookup[peer.Save](save, "save").WriteTo(&data); err != nil {
			return err
		}
		copy(to.take(data.Len()), data.Bytes())
		return nil
	})
}

//export baton_save_write_file
func baton_save_write_file(save C.BatonSave, path *C.InChar) C.BatonResult {
	return guard(func() error { return lookup[peer.Save](save, "save").WriteFile(text(path, "path")) })
}

//export baton_save_free
func baton_save_free(save C.BatonSave) C.BatonResult {
	return guard(func() error {
		unregister[peer.Save](save, "save")
		return nil
	})
}

//export baton_load
func baton_load(h C.BatonRoom, save C.BatonSave) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.Load(lookup[peer.Save](save, "save")) })
}

//export baton_change_scene
func baton_change_scene(h C.BatonRoom, name *C.InChar, save C.BatonSave) C.BatonResult {
	return withRoom(h, func(r *room) error {
		var scene *peer.Save
		if save != 0 {
			scene = lookup[peer.Save](save, "save")
		}
		return r.ChangeScene(text(name, "name"), scene)
	})
}

//export baton_scene
func baton_scene(h C.BatonRoom, out *C.BatonBytes) C.BatonResult {
	return withRoom(h, func(r *room) error {
		put(need(out, "name"), lend(r.lent[forScene].reset(), r.Scene()))
		return nil
	})
}
