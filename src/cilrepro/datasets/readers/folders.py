"""A folder of images with one folder per class, with or without train/ and test/ above them."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from cilrepro.datasets.class_names import check_spellings, class_name
from cilrepro.datasets.file_set import SPLIT_HERE, Entry, FileSet, check_same_classes
from cilrepro.datasets.image_files import image_suffixes, starts_as_image
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.readers.folder_tree import Folder, Tree
from cilrepro.datasets.readers.masks import MASK, masks_among
from cilrepro.datasets.readers.split_names import HELD_OUT, check_one_part, split_of, splits_among
from cilrepro.datasets.summary import as_text, natural, quote_few, skipped
from cilrepro.errors import UserError, counted

# Pictures that are not read. Raw files start as TIFF does, but Pillow would give their thumbnail.
_UNSUPPORTED = {
    *(".heic", ".heif", ".hif", ".avif", ".jxl", ".exr", ".dcm", ".svg", ".eps", ".ps", ".pdf"),
    *(".wmf", ".emf", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".raf", ".orf", ".rw2", ".pef"),
}
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")
_EXPECTED = (
    "Expected two or more folders of images, one per class, with or without train/ and test/ "
    "above them; Parquet shards; the archive of CIFAR or Tiny ImageNet; or a manifest, such as "
    "labels.csv with the columns path and label."
)

Classes = list[tuple[str, Folder]]  # two folders may spell one name


@dataclass(frozen=True)
class _Layout:
    train: Classes
    test: Classes | None = None
    test_name: str = ""
    validation: Classes = field(default_factory=list)  # where there is a test split too


def list_folders(tree: Tree, options: ReadOptions, with_test: bool) -> FileSet:
    """Lists each class's images, at any depth. Opens only files without an image suffix."""
    layout, auxiliary = _layout(tree), options.auxiliary
    if not options.hold_out:
        layout = _Layout([*layout.train, *(layout.test or []), *layout.validation])
    if options.hold_out and not auxiliary:
        _check_not_domains(tree, layout.train)
    train = _images(layout.train)
    classes = sorted(train, key=natural)
    if len(classes) < options.fewest_classes:
        raise _no_set(tree.root)
    check_spellings([] if auxiliary else classes)
    test = {}
    if layout.test is not None and with_test:
        test = _images(layout.test)
        check_same_classes(tree.path, set(train), set(test), layout.test_name)

    def entries(images: dict[str, dict[Path, str]]) -> list[Entry]:
        return sorted(
            Entry(label, key, file)
            for label, name in enumerate(classes)
            for file, key in images.get(name, {}).items()
        )

    train_entries, test_entries = entries(train), entries(test)
    origin = SPLIT_HERE if layout.test is None else f"The test split is {layout.test_name}."
    notes = [origin, *_notes(tree, layout, train_entries + test_entries, with_test)]
    return FileSet(classes, train_entries, test_entries, notes)


def list_unlabelled(tree: Tree, with_test: bool) -> FileSet:
    """All images as one class. One is held out, because every set has both splits."""
    classes = [("unlabelled", tree.root)]
    files = _images(classes)["unlabelled"]
    entries = sorted(Entry(0, name, file) for file, name in files.items())
    notes = [SPLIT_HERE, *_notes(tree, _Layout(classes), entries, with_test)]
    return FileSet(["unlabelled"], entries, [], notes)


def _layout(tree: Tree) -> _Layout:
    """Detects the layout. 'train' and 'test tube' may be classes: the other folders decide."""
    top = _unwrapped(tree.root)
    splits = _splits(top)
    others = [f.name for f in top.folders if f not in splits.values() and _has_images(f)]
    held = [splits[split] for split in HELD_OUT if split in splits]
    if (train := splits.get("train")) and (held or split_of(train.name)):
        paired = any(split_of(folder.name) or folder.folders for folder in held)
        if train.folders and (paired or not others):
            return _split_first(tree, top, splits)
        if train.folders:
            raise UserError(
                f"{top.path} holds {train.name}/ beside {quote_few(others)}, so it may be a "
                f"split or a class.\nIf it holds the classes, name {train.path}. "
                "If it is a class, rename it, as to 'trains'."
            )
        if len(others) <= len(held):
            raise UserError(
                f"The images in {train.path} are not in class folders, so they have no labels.\n"
                "Sort them into one folder per class there."
            )
    if stray := [each for each in top.folders if split_of(each.name) and each.folders]:
        raise UserError(
            f"{top.path} has {stray[0].name}/, but no train/ with class folders beside it.\n"
            f"Put the training classes in train/, or rename {stray[0].name}/ if it is a class."
        )
    return _class_first(top) or _Layout(_classes(top))


def _split_first(tree: Tree, top: Folder, splits: dict[str, Folder]) -> _Layout:
    """The layout train/cats/. A test split is unlabelled if flat, or one folder of no class."""
    names = [folder.name for folder in top.folders if folder.folders]
    check_one_part(top.path, names, "train")
    train = _classes(_unwrapped(splits["train"]))
    for split, folder in ((split, splits[split]) for split in HELD_OUT if split in splits):
        test = _classes(_unwrapped(folder))
        if len(test) > 1 or dict(test).keys() & dict(train).keys():
            check_one_part(top.path, names, split)
            rest = _classes(_unwrapped(splits.get("validation", folder)))
            return _Layout(train, test, f"{tree.relative(folder.path)}/", rest)
    return _Layout(train)


def _class_first(top: Folder) -> _Layout | None:
    """The layout cats/train/, if every class has both splits."""
    parts = [(name, _splits(folder)) for name, folder in _classes(top)]
    for split in HELD_OUT:
        if parts and all({"train", split} <= part.keys() for _, part in parts):
            train, test = ([(name, part[s]) for name, part in parts] for s in ("train", split))
            rest = [(name, part["validation"]) for name, part in parts if "validation" in part]
            return _Layout(train, test, f"each class's {test[0][1].name}/", rest)
    return None


def _check_not_domains(tree: Tree, classes: Classes) -> None:
    """Refuses art/cat/ beside photo/cat/ as ambiguous. One shared name, as images/, is not."""
    inner = {
        top.path: {
            f.name
            for f in _unwrapped(top).folders
            if _has_images(f) and not re.fullmatch(MASK, f.name.lower())
        }
        for _, top in classes
    }
    counts = Counter(name for names in inner.values() for name in names)
    if len(shared := {name for name, count in counts.items() if count > 1}) > 1:
        tops = [path for path, names in inner.items() if names & shared]
        tops.sort(key=lambda top: bool(re.fullmatch(MASK, top.name.lower())))
        raise UserError(
            f"In {tree.path}, {quote_few([tree.relative(top) for top in tops])} hold the same "
            f"folders, {quote_few(shared)}, so either may be the classes.\nTo read one domain or "
            f"part, name it, as in --data {tops[0]}. To read them all, give a manifest: a CSV "
            "file with the columns path and label."
        )


def _splits(folder: Folder) -> dict[str, Folder]:
    by_name = dict(_classes(folder))
    return {split: by_name[name] for split, name in splits_among(list(by_name)).items()}


def _classes(folder: Folder) -> Classes:
    return [(class_name(each.name), each) for each in folder.folders]


def _unwrapped(folder: Folder) -> Folder:
    """Steps into the single folder that unzipping leaves, unless it is a class."""
    while len(folder.folders) == 1 and folder.folders[0].folders:
        folder = folder.folders[0]
    return folder


def _has_images(folder: Folder) -> bool:
    return any(file.suffix.lower() in image_suffixes() for file in folder.all_files())


def is_picture(file: Path) -> bool:
    """Also true of a phone's HEIC file, so that reading it can say why it fails."""
    return file.suffix.lower() in (".heic", ".heif") or _is_image(file)


def _is_image(file: Path) -> bool:
    suffix = file.suffix.lower()
    return suffix in image_suffixes() or (suffix not in _UNSUPPORTED and starts_as_image(file))


def _images(classes: Classes) -> dict[str, dict[Path, str]]:
    """By class: each image, and its name from the class down."""
    images: dict[str, dict[Path, str]] = defaultdict(dict)
    for name, folder in classes:
        images[name] |= {
            file: f"{name}/{as_text(file.relative_to(folder.path).as_posix())}"
            for file in folder.all_files()
            if _is_image(file)
        }
    if empty := [(name, folder) for name, folder in classes if not images[name]]:
        name, folder = empty[0]
        files = [as_text(file.name) for file in folder.all_files()]
        only = f" It holds only {quote_few(files)}, which Pillow does not read." if files else ""
        more = f" Nor has {quote_few([name for name, _ in empty[1:]])}." if empty[1:] else ""
        full = [each for key, each in classes if images[key]]
        nested = len(full) == 1 and full[0].folders
        instead = f" If the classes are in {full[0].path}, name that." if nested else ""
        raise UserError(
            f"The class '{name}' has no images in {folder.path}.{only}{more}\n"
            f"Add images, such as JPEG or PNG, or remove the folder.{instead}"
        )
    masks = masks_among([file for files in images.values() for file in files])
    photos = {
        n: {f: key for f, key in each.items() if f not in masks} for n, each in images.items()
    }
    return {name: files for name, files in photos.items() if files}


def _notes(tree: Tree, layout: _Layout, used: list[Entry], with_test: bool) -> list[str]:
    """Summary lines for nested images and for every unused file."""
    read = layout.train + (layout.test or [] if with_test else [])
    inside = {file for _, folder in read for file in folder.all_files()}
    unread = {file for _, folder in layout.test or [] for file in folder.all_files()}
    unused = inside - {entry.file for entry in used}
    unsupported = {file for file in unused if file.suffix.lower() in _UNSUPPORTED}
    masks = {file for file in unused if file.suffix.lower() in image_suffixes()}
    outside = set(tree.root.all_files()) - inside - unread
    nested = [entry.name for entry in used if entry.name.count("/") > 1]

    def line(files: set[Path], noun: str, reason: str) -> list[str]:
        return skipped([tree.relative(file) for file in files], noun, reason)

    count = counted(len(nested), "image")
    return [
        *([f"Took {count} from folders inside a class: {quote_few(nested)}."] if nested else []),
        *line(unsupported, "picture", "Pillow does not read the format; convert to JPEG or PNG"),
        *line(masks, "mask", "it belongs to an image beside it"),
        *line(unused - unsupported - masks, "file", "not an image"),
        *line(outside, "file", "in no class folder of the training or the test split"),
        *tree.notes(),
    ]


def _no_set(root: Folder) -> UserError:
    files = [as_text(file.name) for file in root.all_files()]
    if archives := [name for name in files if name.lower().endswith(_ARCHIVES)]:
        found = f" Unpack {quote_few(archives)}."
    else:
        found = f" Its files, {quote_few(files)}, are not sorted into classes." if files else ""
    return UserError(f"{root.path} holds no image set.{found}\n{_EXPECTED}")
