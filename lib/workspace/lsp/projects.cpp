#include "workspace/lsp/projects.hpp"

#include "support/tuning.hpp"
#include "workspace/lsp/java.hpp"

#include <malloc.h>

#include <condition_variable>

namespace partialmodel::lsp {
namespace {

bool lists(const std::vector<std::string>& paths, const std::string& path) {
    return std::find(paths.begin(), paths.end(), path) != paths.end();
}

Control stoppedBy(const Job& job, Control control) {
    control.stop = job.stop;
    return control;
}

} // namespace

Control Projects::controlFor(std::chrono::milliseconds time) const {
    return {.deadline = Clock::now() + time, .memoryLimit = control_.memoryLimit};
}

Project* Projects::of(const std::string& path) const {
    const auto found = owners_.find(path);
    return found == owners_.end() ? nullptr : found->second;
}

void Projects::invalidate(Project& project) {
    project.hasChanged = true;
    project.loading.cancel();
    project.checking.cancel();
    project.conforming.cancel();
}

void Projects::edited(const std::string& path) {
    edited_.insert(path);
    for (auto& [paths, project] : projects_) {
        if (lists(paths, path)) {
            invalidate(project);
        } else if (isJava(path) && !project.hasChanged) {
            checkCode(project);
        }
    }
}

void Projects::touched(const std::string& path) {
    files_.forgetListings();
    needsGrouping_ = true;
    for (auto& [paths, project] : projects_) {
        // A model that does not load may lack just this file.
        bool isAffected = !lists(paths, path) && !isJava(path) && !(project.loaded && project.loaded->model);
        if (!lists(paths, path) && project.loaded && project.loaded->model) {
            for (const std::filesystem::path& import : project.loaded->model->files()) {
                isAffected = isAffected || import.lexically_normal().native() == path;
            }
        }
        for (const FilePointer& text : project.texts) {
            isAffected = isAffected || files_.at(text->path) != text;
        }
        if (isAffected || project.texts.size() < paths.size()) {
            invalidate(project);
        } else if (isJava(path) && !project.hasChanged) {
            checkCode(project);
        }
    }
}

void Projects::reset() {
    owners_.clear();
    projects_.clear();
    needsGrouping_ = hasLostOne_ = true;
}

void Projects::regroup() {
    owners_.clear();
    std::set<const Project*> used;
    for (const auto& [path, file] : files_.opened()) {
        if (file->language == Language::None) {
            continue;
        }
        const auto named = std::find_if(settings_.models.begin(), settings_.models.end(),
                                        [&path = path](const Setup& setup) { return lists(setup.files, path); });
        const Setup setup = named != settings_.models.end() ? *named : Setup{files_.modelOf(*file)};
        used.insert(owners_[path] = &projects_.try_emplace(setup.files, setup, background_).first->second);
    }
    hasLostOne_ =
        std::erase_if(projects_, [&](const auto& entry) { return !used.contains(&entry.second); }) > 0 || hasLostOne_;
}

void Projects::update() {
    const auto loadChanged = [&] {
        for (auto& entry : projects_) {
            if (std::exchange(entry.second.hasChanged, false)) {
                load(entry.second);
            }
        }
    };
    // An edit seldom changes which files belong together, so the loading does not wait to be sure of that.
    if (!needsGrouping_) {
        loadChanged();
    }
    for (const std::string& path : std::exchange(edited_, {})) {
        const FilePointer file = files_.at(path);
        needsGrouping_ = needsGrouping_ || (file && files_.summaryChanged(*file));
    }
    if (std::exchange(needsGrouping_, false)) {
        regroup();
        loadChanged();
    }
}

void Projects::load(Project& project) {
    project.texts.clear();
    project.findings = {};
    std::vector<Diagnostic> unreadable;
    for (const std::string& path : project.setup.files) {
        if (!project.texts.emplace_back(files_.at(path))) {
            project.texts.pop_back();
            unreadable.push_back({.message = "cannot read " + path});
        }
    }
    // The old model goes along, since it can take long to free.
    project.loading.submit([this, &project, unreadable, old = std::move(project.loaded), texts = project.texts,
                            options = project.setup.options, control = controlFor(settings_.timeout)](const Job& job) {
        const auto loaded =
            std::make_shared<const Loaded>(unreadable.empty() ? loadTexts(texts, options, stoppedBy(job, control))
                                                              : Loaded{.diagnostics = unreadable});
        job.post([this, &project, loaded] {
            project.loaded = loaded;
            project.news = Project::News::Urgent;
            if (loaded->model) {
                check(project);
                checkCode(project);
            }
        });
    });
}

void Projects::check(Project& project) {
    project.decisionNames.clear();
    for (const Decision& decision : project.loaded->decisions) {
        project.decisionNames.push_back(decision.name);
    }
    project.checkStarted = Clock::now();
    project.findings.properties.resize(project.loaded->properties.size());
    project.checking.submit([&project, loaded = project.loaded, fairness = settings_.fairness,
                             control = controlFor(settings_.timeout)](const Job& job) {
        examine(*loaded, fairness, stoppedBy(job, control), [&](const Findings& findings) {
            job.post([&project, findings] {
                const bool hasVerdict = std::any_of(findings.properties.begin(), findings.properties.end(),
                                                    [](const auto& finding) { return finding != nullptr; });
                if (!project.findings.hasAllVerdicts && (hasVerdict || findings.hasAllVerdicts)) {
                    project.news = std::max(project.news,
                                            findings.hasAllVerdicts ? Project::News::Urgent : Project::News::Trickle);
                }
                project.findings = findings;
            });
        });
        // A server lives long, so what a search has freed goes back to the system.
        malloc_trim(0);
    });
}

void Projects::checkCode(Project& project) {
    if (!settings_.checksCode || !project.loaded || !project.loaded->model ||
        project.texts[0]->language != Language::Archface) {
        return;
    }
    // The pause is over before anything is prepared, so that typing pays nothing for it.
    project.conforming.submit([this, &project](const Job& pause) {
        std::mutex unused;
        std::unique_lock lock(unused);
        std::condition_variable_any().wait_for(lock, pause.stop, usualTuning.workspace.pauseBeforeJava,
                                               [] { return false; });
        pause.post([this, &project] {
            CodeCheck code(*project.loaded->model, project.texts, project.setup.code,
                           files_.rootOf(project.texts.back()->path));
            for (const auto& entry : files_.opened()) {
                if (isJava(entry.first)) {
                    code.unsaved.push_back(entry.second);
                }
            }
            project.conforming.submit(
                [&project, code, helper = helper_, control = controlFor(settings_.timeout)](const Job& job) {
                    job.post([&project, found = code.run(stoppedBy(job, control), helper)] {
                        project.conformance = found;
                        project.news = Project::News::Urgent;
                    });
                });
        });
    });
}

bool Projects::takeNews(bool withTrickles) {
    bool isDue = std::exchange(hasLostOne_, false);
    for (const auto& entry : projects_) {
        isDue = isDue || entry.second.news >= (withTrickles ? Project::News::Trickle : Project::News::Urgent);
    }
    for (auto& entry : projects_) {
        entry.second.news = isDue ? Project::News::None : entry.second.news;
    }
    return isDue;
}

} // namespace partialmodel::lsp
